#include "translator/ir/builder.hpp"

#include <algorithm>
#include <numeric>

#include "translator/ir/control_flow.hpp"
#include "translator/ir/float_bits.hpp"

namespace scoria::ir {
namespace {

/// The value as scalars of `bytes` bytes each, a divisor of its lane size.
void appendUnits(Builder& b, Value* value, unsigned bytes, std::vector<Value*>& units) {
  for (Value* lane : b.lanes(value)) {
    if (lane->type().bytes() == bytes) {
      units.push_back(lane);
    } else if (lane->type().bytes() == 8) {
      appendUnits(b, b.bitcast(lane, i32.withLanes(2)), bytes, units);
    } else {
      Value* bits = b.bitcast(lane, lane->type().asInt());
      for (unsigned at = 0; at < lane->type().bytes(); at += bytes) {
        units.push_back(b.zeroResize(b.shiftRight(bits, 8 * at), 8 * bytes));
      }
    }
  }
}

/// One scalar from units of equal size that add up to it.
Value* joinUnits(Builder& b, std::span<Value* const> units, Type type) {
  if (units.size() == 1) return b.bitcast(units[0], type);
  if (type.bits == 64) {
    const size_t half = units.size() / 2;
    Value* low = joinUnits(b, units.first(half), i32);
    return b.bitcast(b.construct({low, joinUnits(b, units.subspan(half), i32)}), type);
  }
  Value* joined = nullptr;
  for (size_t i = 0; i < units.size(); ++i) {
    const Type unit = units[i]->type().asInt();
    Value* placed =
        b.shiftLeft(b.zeroResize(b.bitcast(units[i], unit), type.bits), static_cast<unsigned>(i) * unit.bits);
    joined = joined != nullptr ? b.bitOr(joined, placed) : placed;
  }
  return b.bitcast(joined, type);
}

Value* assemble(Builder& b, std::span<Value* const> units, Type type) {
  const size_t perLane = units.size() / type.lanes;
  std::vector<Value*> lanes(type.lanes);
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    lanes[lane] = joinUnits(b, units.subspan(lane * perLane, perLane), type.scalar());
  }
  return b.construct(lanes);
}

}  // namespace

Instruction* Builder::emit(Op op, Type type, List<Value*> operands, List<uint64_t> literals) {
  Instruction* instruction = module().create(op, type, operands, literals);
  instruction->location = location_;
  instruction->moveTo(block(), position_);
  return instruction;
}

Instruction* Builder::emitLike(const Instruction& model, Type type, List<Value*> operands) {
  Instruction* instruction = emit(model.op, type, operands, model.literals);
  instruction->flags = model.flags;
  return instruction;
}

Constant* Builder::floatConstant(Type type, double value) const {
  return constant(type, floatToBits(value, type.bits));
}

Value* Builder::select(Value* condition, Value* whenTrue, Value* whenFalse) {
  if (!condition->type().isVector()) condition = splat(condition, whenTrue->type().lanes);
  return emit(Op::Select, whenTrue->type(), {condition, whenTrue, whenFalse});
}

Instruction* Builder::glsl(uint32_t number, List<Value*> arguments) {
  return emit(Op::Glsl, arguments[0]->type(), arguments, {number});
}

Value* Builder::zeroResize(Value* value, unsigned bits) {
  return value->type().bits == bits ? value : emit(Op::UConvert, value->type().withBits(bits), {value});
}

Value* Builder::signResize(Value* value, unsigned bits) {
  return value->type().bits == bits ? value : emit(Op::SConvert, value->type().withBits(bits), {value});
}

Value* Builder::bitcast(Value* value, Type type) {
  if (value->type() == type) return value;
  if (value->isUndefined()) return undefined(type);
  if (value->type().isPointer()) return bitcast(emit(Op::PtrToInt, i64, {value}), type);
  if (type.isPointer()) return emit(Op::IntToPtr, type, {bitcast(value, i64)});
  return emit(Op::Bitcast, type, {value});
}

Value* Builder::extractBytes(Value* value, unsigned offset, Type type) {
  if (value->type().bytes() == type.bytes()) return bitcast(value, type);
  const unsigned laneBytes = value->type().laneBytes();
  const unsigned firstLane = offset / laneBytes;
  const unsigned unit = std::gcd(std::gcd(laneBytes, type.laneBytes()), offset);
  std::vector<Value*> units;
  for (unsigned lane = firstLane; lane * laneBytes < offset + type.bytes(); ++lane) {
    appendUnits(*this, extract(value, lane), unit, units);
  }
  return assemble(*this, std::span(units).subspan(offset % laneBytes / unit, type.bytes() / unit), type);
}

Value* Builder::joinBytes(List<Value*> pieces, Type type) {
  unsigned unit = type.laneBytes();
  for (Value* piece : pieces) unit = std::min(unit, piece->type().laneBytes());
  std::vector<Value*> units;
  for (Value* piece : pieces) appendUnits(*this, piece, unit, units);
  return assemble(*this, units, type);
}

Value* Builder::extract(Value* vector, unsigned lane) {
  const Type scalar = vector->type().scalar();
  if (!vector->type().isVector()) return vector;
  if (vector->isUndefined()) return undefined(scalar);
  if (const Constant* known = vector->as<Constant>()) return constant(scalar, known->bits(lane));
  if (const Instruction* built = vector->as(Op::Construct)) return built->operand(lane);
  return emit(Op::Extract, scalar, {vector}, {lane});
}

std::vector<Value*> Builder::lanes(Value* vector) {
  std::vector<Value*> result(vector->type().lanes);
  for (unsigned lane = 0; lane < result.size(); ++lane) result[lane] = extract(vector, lane);
  return result;
}

Value* Builder::construct(List<Value*> lanes) {
  if (lanes.size() == 1) return lanes[0];
  const Type type = lanes[0]->type().withLanes(static_cast<unsigned>(lanes.size()));
  const Instruction* firstExtract = lanes[0]->as(Op::Extract);
  Value* source = firstExtract != nullptr && firstExtract->operand(0)->type() == type
                      ? firstExtract->operand(0)
                      : nullptr;
  std::vector<uint64_t> bits;
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    if (const Constant* known = lanes[lane]->as<Constant>()) bits.push_back(known->bits());
    const Instruction* taken = lanes[lane]->as(Op::Extract);
    if (taken == nullptr || taken->operand(0) != source || taken->literals[0] != lane) source = nullptr;
  }
  if (source != nullptr) return source;
  if (bits.size() == lanes.size()) return module().constantLanes(type, bits);
  return emit(Op::Construct, type, lanes);
}

Value* Builder::splat(Value* scalar, unsigned lanes) { return construct(std::vector<Value*>(lanes, scalar)); }

Value* Builder::slice(Value* vector, unsigned firstLane, unsigned lanes) {
  if (lanes == vector->type().lanes) return vector;
  std::vector<Value*> taken(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) taken[lane] = extract(vector, firstLane + lane);
  return construct(taken);
}

Value* Builder::concatenate(List<Value*> vectors) {
  if (vectors.size() == 1) return vectors[0];
  std::vector<Value*> all;
  for (Value* vector : vectors) {
    for (Value* lane : lanes(vector)) all.push_back(lane);
  }
  return construct(all);
}

Instruction* Builder::allocate(uint64_t bytes, uint64_t alignment) {
  Instruction* object = module().create(Op::Alloca, Type::pointer(Space::Private), {}, {bytes, alignment});
  object->moveTo(function().entry(), function().entry()->first());
  return object;
}

Value* Builder::pointerAdd(Value* pointer, Value* index, uint64_t stride) {
  return emit(Op::PtrAdd, pointer->type(), {pointer, index}, {stride});
}

Value* Builder::pointerOffset(Value* pointer, int64_t bytes) {
  return bytes == 0 ? pointer : pointerAdd(pointer, constant(i64, static_cast<uint64_t>(bytes)), 1);
}

Instruction* Builder::call(Function* callee, List<Value*> arguments) {
  Instruction* call = emit(Op::Call, callee->returnType, {callee});
  for (Value* argument : arguments) call->addOperand(argument);
  return call;
}

Instruction* Builder::phi(Type type) {
  Instruction* phi = module().create(Op::Phi, type);
  phi->moveTo(block(), block()->first());
  return phi;
}

Block* Builder::openGap() {
  if (position_ == nullptr) return function().addBlock();
  Block* rest = block();
  block_ = rest->splitOffHead(position_);
  position_ = nullptr;
  return rest;
}

void Builder::ifThen(Value* condition, const std::function<void()>& body) {
  Block* rest = openGap();
  Block* taken = function().addBlock();
  branchIf(condition, taken, rest);
  continueAt(taken);
  body();
  branch(rest);
  continueAt(rest);
}

Value* Builder::ifElse(Value* condition, const std::function<Value*()>& whenTrue,
                       const std::function<Value*()>& whenFalse) {
  Block* rest = openGap();
  Block* const arms[] = {function().addBlock(), function().addBlock()};
  branchIf(condition, arms[0], arms[1]);
  std::vector<Value*> incoming;
  for (Block* arm : arms) {
    continueAt(arm);
    incoming.push_back(arm == arms[0] ? whenTrue() : whenFalse());
    incoming.push_back(block());
    branch(rest);
  }
  continueAt(rest);
  if (incoming[0] == nullptr || incoming[0]->type().isVoid()) return incoming[0];
  Instruction* result = phi(incoming[0]->type());
  result->setOperands(incoming);
  return result;
}

void Builder::countedLoop(Value* begin, Value* end, Value* step, const std::function<void(Value*)>& body) {
  ifThen(unsignedLess(begin, end), [&] {
    doWhile(begin, [&](Value* index) {
      body(index);
      Value* next = add(index, step);
      return Iteration{next, unsignedLess(next, end)};
    });
  });
}

Value* Builder::doWhile(Value* initial, const std::function<Iteration(Value*)>& body) {
  Block* rest = openGap();
  Block* before = block();
  Block* header = function().addBlock();
  branch(header);
  continueAt(header);
  Instruction* state = phi(initial->type());
  state->addIncoming(initial, before);
  const Iteration iteration = body(state);
  state->addIncoming(iteration.next, block());
  branchIf(iteration.repeat, header, rest);
  continueAt(rest);
  return iteration.next;
}

bool rewrite(Function& function, const Lowering& lower) {
  if (function.blocks().empty()) return false;
  removeUnreachableBlocks(function);
  std::vector<Instruction*> present;
  forEachInstruction(function, [&](Instruction& instruction) { present.push_back(&instruction); });
  bool changed = false;
  for (Instruction* instruction : present) {
    if (instruction->block() == nullptr) continue;
    Builder b(instruction);
    Value* replacement = lower(b, *instruction);
    if (replacement == nullptr || replacement == instruction) continue;
    instruction->replaceWith(replacement);
    changed = true;
  }
  return changed;
}

bool rewrite(Module& module, const Lowering& lower) {
  bool changed = false;
  for (Function* function : std::vector<Function*>(module.functions())) changed |= rewrite(*function, lower);
  return changed;
}

}  // namespace scoria::ir
