#include <spirv/unified1/spirv.hpp11>

#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

PrintfArgument describe(Type type) {
  using Kind = PrintfArgument::Kind;
  const Kind kind = type.isPointer() ? Kind::Pointer : type.isFloat() ? Kind::Float : Kind::Integer;
  return {kind, static_cast<uint8_t>(type.laneBytes()), type.lanes};
}

void appendWords(Builder& b, Value* value, std::vector<Value*>& words) {
  if (value->type().isPointer()) value = b.bitcast(value, i64);
  std::vector<Value*> lanes = b.lanes(value);
  const Type lane = value->type().scalar();
  if (lane.bits == 64) {
    for (Value* wide : lanes) {
      for (Value* half : b.lanes(b.bitcast(wide, i32.withLanes(2)))) words.push_back(half);
    }
    return;
  }
  const size_t perWord = 4 / lane.bytes();
  lanes.resize(roundUp(lanes.size(), perWord), b.zero(lane));
  for (size_t first = 0; first < lanes.size(); first += perWord) {
    words.push_back(b.joinBytes(std::span<Value* const>(lanes).subspan(first, perWord), i32));
  }
}

/// Gives printf's result.
Value* appendRecord(Builder& b, const std::vector<Value*>& words) {
  Value* buffer = readParameter(b, Type::pointer(Space::Global), ParameterKind::PrintfBuffer);
  Value* size = b.constant(i32, 4 * words.size());
  Value* capacity = b.load(i32, b.pointerOffset(buffer, 4), 4);
  // A full buffer is not asked for more, so that the count cannot wrap around.
  Value* asked = b.emit(Op::AtomicLoad, i32, {buffer}, {literalOf(spv::Scope::Device), 0});
  Value* offset = b.ifElse(
      b.unsignedLess(capacity, asked), [&] { return asked; },
      [&] { return b.emit(Op::AtomicIAdd, i32, {buffer, size}, {literalOf(spv::Scope::Device), 0}); });
  Value* record = b.pointerOffset(b.pointerAdd(buffer, b.zeroResize(offset, 64), 1), printfHeaderBytes);
  return b.ifElse(
      b.unsignedLess(capacity, b.add(offset, size)),
      [&] {
        b.ifThen(b.unsignedLess(offset, capacity),
                 [&] { b.store(record, b.constant(i32, printfOverflow), 4); });
        return b.constant(i32, ~0U);
      },
      [&] {
        for (size_t i = 0; i < words.size(); ++i) {
          b.store(b.pointerOffset(record, static_cast<int64_t>(4 * i)), words[i], 4);
        }
        return b.zero(i32);
      });
}

}  // namespace

void lowerPrintf(Translation& translation) {
  std::vector<PrintfCall>& calls = translation.reflection.printfCalls;
  rewrite(translation.module, [&](Builder& b, Instruction& call) -> Value* {
    if (call.op != Op::Printf) return nullptr;
    std::vector<Value*> words{b.constant(i32, calls.size())};
    appendWords(b, call.operand(0), words);
    PrintfCall& described = calls.emplace_back();
    for (Value* argument : std::span(call.operands()).subspan(1)) {
      if (argument->type().isBool()) {
        const Type number = i32.withLanes(argument->type().lanes);
        argument = b.select(argument, b.constant(number, 1), b.zero(number));
      }
      described.push_back(describe(argument->type()));
      appendWords(b, argument, words);
    }
    return appendRecord(b, words);
  });
}

}  // namespace scoria::translator
