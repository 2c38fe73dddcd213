#include <spirv/unified1/spirv.hpp11>
#include <string>

#include "translator/passes/legalize/integer_emulation.hpp"
#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/simplify/rules.hpp"
#include "translator/passes/simplify/simplify.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using Words = IntegerEmulation::Words;

enum : size_t { Low, High };

Value* oneIf(Builder& b, Value* condition) {
  const Type type = i32.withLanes(condition->type().lanes);
  return b.select(condition, b.constant(type, 1), b.zero(type));
}

Value* signOf(Builder& b, Value* word) { return b.binaryWith(Op::ShiftRightArithmetic, word, 31); }

Words add(Builder& b, Words x, Words y) {
  Value* low = b.add(x[Low], y[Low]);
  Value* carry = oneIf(b, b.unsignedLess(low, y[Low]));
  return {low, b.add(b.add(x[High], y[High]), carry)};
}

Words subtract(Builder& b, Words x, Words y) {
  Value* borrow = oneIf(b, b.unsignedLess(x[Low], y[Low]));
  return {b.subtract(x[Low], y[Low]), b.subtract(b.subtract(x[High], y[High]), borrow)};
}

Words multiply(Builder& b, Words x, Words y) {
  Value* high = b.binary(Op::UMulHigh, x[Low], y[Low]);
  high = b.add(high, b.multiply(x[Low], y[High]));
  high = b.add(high, b.multiply(x[High], y[Low]));
  return {b.multiply(x[Low], y[Low]), high};
}

/// Bits leave one word and enter the other: in two steps, since Vulkan has no shift by 32.
Words shift(Builder& b, Op op, Words x, Value* count) {
  const bool goesLeft = op == Op::ShiftLeftLogical;
  const size_t from = goesLeft ? Low : High;
  const size_t into = goesLeft ? High : Low;
  const Op forward = goesLeft ? op : Op::ShiftRightLogical;
  const Op backward = goesLeft ? Op::ShiftRightLogical : Op::ShiftLeftLogical;
  Value* within = b.mask(count, 31);
  Value* passesAWord = b.compareWith(Op::INotEqual, b.mask(count, 32), 0);
  Value* moved = b.binary(op, x[from], within);
  Value* crossing = b.binaryWith(backward, x[from], 1);
  crossing = b.binary(backward, crossing, b.binaryWith(Op::BitwiseXor, within, 31));
  Value* filled = b.bitOr(b.binary(forward, x[into], within), crossing);
  Value* emptied = op == Op::ShiftRightArithmetic ? signOf(b, x[High]) : b.zero(count->type());
  Words result;
  result[from] = b.select(passesAWord, emptied, moved);
  result[into] = b.select(passesAWord, moved, filled);
  return result;
}

Value* compare(Builder& b, Op op, Words x, Words y) {
  Value* byLow = b.compare(asUnsignedCompare(op), x[Low], y[Low]);
  Value* byHigh = b.compare(op, x[High], y[High]);
  if (op == Op::IEqual) return b.bitAnd(byLow, byHigh);
  if (op == Op::INotEqual) return b.bitOr(byLow, byHigh);
  return b.select(b.equal(x[High], y[High]), byLow, byHigh);
}

class LongIntegers final : public IntegerEmulation {
 public:
  explicit LongIntegers(Module& module) : IntegerEmulation(module, 64) {}

 private:
  Words resize(Builder& b, const Instruction& it) const {
    Value* x = it.operand(0);
    if (isEmulated(x->type())) return {b.zeroResize(wordsOf(x)[Low], it.type().bits)};
    Value* low = it.op == Op::SConvert ? b.signResize(x, 32) : b.zeroResize(x, 32);
    return {low, it.op == Op::SConvert ? signOf(b, low) : b.zero(low->type())};
  }

  Words lower(Builder& b, Instruction& it) override {
    const auto operand = [&](size_t index) { return wordsOf(it.operand(index)); };
    if (isIntegerCompare(it.op)) return {compare(b, it.op, operand(0), operand(1))};
    switch (it.op) {
      case Op::IAdd: return add(b, operand(0), operand(1));
      case Op::ISub: return subtract(b, operand(0), operand(1));
      case Op::SNegate: return subtract(b, wordsOf(b.zero(it.type())), operand(0));
      case Op::IMul: return multiply(b, operand(0), operand(1));
      case Op::Not: return onEachWord(b, it);
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: return shift(b, it.op, operand(0), operand(1)[Low]);
      case Op::UConvert:
      case Op::SConvert: return resize(b, it);
      case Op::IntToPtr: return {b.emitLike(it, it.type(), {b.construct(pack(b, operand(0)))})};
      case Op::PushConstant:
        return {b.emitLike(it, i32, {}), b.emit(Op::PushConstant, i32, {}, {it.literals[0] + 4})};
      case Op::Group: {
        const Words words = onEachWord(b, it);
        const bool votes = it.literal<spv::Op>(0) == spv::Op::OpGroupNonUniformAllEqual;
        return votes ? Words{b.bitAnd(words[Low], words[High])} : words;
      }
      default: break;
    }
    if (hasTrait(it.op, trait::Atomic)) throw Error("64-bit atomics need a target with 64-bit integers");
    throw Error("internal error: a 64-bit " + std::string(info(it.op).name) + " was not expanded");
  }

  std::vector<Value*> pack(Builder& b, Words words) const override {
    std::vector<Value*> packed;
    for (unsigned lane = 0; lane < words[Low]->type().lanes; ++lane) {
      for (Value* word : words) packed.push_back(b.extract(word, lane));
    }
    return packed;
  }

  Words unpack(Builder& b, std::span<Value* const> packed, unsigned /*lanes*/) const override {
    std::vector<Value*> lanes[2];
    for (size_t i = 0; i < packed.size(); ++i) lanes[i % 2].push_back(packed[i]);
    return {b.construct(lanes[Low]), b.construct(lanes[High])};
  }
};

}  // namespace

void splitLongIntegers(Translation& translation) {
  if (translation.target.has(Feature::Int64)) return;
  LongIntegers(translation.module).run();
  simplify(translation);
}

}  // namespace scoria::translator
