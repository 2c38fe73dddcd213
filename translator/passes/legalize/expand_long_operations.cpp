#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <spirv/unified1/spirv.hpp11>

#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/memory/access.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool isLong(Type type) { return type.scalar() == i64; }
Value* lowWord(Builder& b, Value* x) { return b.zeroResize(x, 32); }
Value* highWord(Builder& b, Value* x) { return lowWord(b, b.shiftRight(x, 32)); }
Value* shiftBy(Builder& b, Op op, Value* x, Value* count) { return b.binary(op, x, b.zeroResize(count, 64)); }
Value* isNegative(Builder& b, Value* x) { return b.compareWith(Op::SLessThan, x, 0); }

Value* negateIf(Builder& b, Value* condition, Value* x) {
  return b.select(condition, b.unary(x->type().isFloat() ? Op::FNegate : Op::SNegate, x), x);
}

Value* magnitude(Builder& b, Value* x) { return negateIf(b, isNegative(b, x), x); }

/// The first if it passes the comparison with the second, else that.
Value* choose(Builder& b, Op comparison, Value* x, Value* y) {
  return b.select(b.compare(comparison, x, y), x, y);
}

/// Of a word: zero for zero.
Value* bitLength(Builder& b, Value* word) {
  return b.binaryWith(Op::IAdd, b.glsl(GLSLstd450FindUMsb, {word}), 1);
}

Value* scaled(Builder& b, Value* x, double factor) {
  return b.binary(Op::FMul, x, b.floatConstant(x->type(), factor));
}

/// To float or double, with one rounding.
Value* unsignedToFloat(Builder& b, Value* x, Type type) {
  const auto convert = [&](Value* word) { return b.emit(Op::ConvertUToF, type, {word}); };
  if (type.bits == 64) {
    Value* upper = scaled(b, convert(highWord(b, x)), 0x1p32);
    return b.binary(Op::FAdd, upper, convert(lowWord(b, x)));
  }
  // The top 32 bits round as the whole does, if the last of them is set for all that were dropped.
  Value* dropped = bitLength(b, highWord(b, x));
  Value* top = shiftBy(b, Op::ShiftRightLogical, x, dropped);
  Value* isExact = b.equal(shiftBy(b, Op::ShiftLeftLogical, top, dropped), x);
  top = lowWord(b, top);
  Value* rounded = convert(b.select(isExact, top, b.binaryWith(Op::BitwiseOr, top, 1)));
  return b.bitcast(b.add(b.bitcast(rounded, type.asInt()), b.shiftLeft(dropped, 23)), type);
}

/// From float or double. Both words are found exactly.
Value* floatToUnsigned(Builder& b, Value* x) {
  const auto truncate = [&](Value* real) {
    return b.emit(Op::ConvertFToU, x->type().asInt().withBits(32), {real});
  };
  Value* high = truncate(scaled(b, x, 0x1p-32));
  Value* low = truncate(b.binary(Op::FSub, x, scaled(b, b.emit(Op::ConvertUToF, x->type(), {high}), 0x1p32)));
  Value* upper = b.shiftLeft(b.zeroResize(high, 64), 32);
  return b.bitOr(upper, b.zeroResize(low, 64));
}

Value* expandConversion(Builder& b, const Instruction& it) {
  Value* x = it.operand(0);
  if (it.op == Op::ConvertUToF) return unsignedToFloat(b, x, it.type());
  if (it.op == Op::ConvertFToU) return floatToUnsigned(b, x);
  Value* isBelowZero = b.compareWith(x->type().isFloat() ? Op::FOrdLessThan : Op::SLessThan, x, 0);
  x = negateIf(b, isBelowZero, x);
  return negateIf(b, isBelowZero,
                  x->type().isFloat() ? floatToUnsigned(b, x) : unsignedToFloat(b, x, it.type()));
}

Value* expandGlsl(Builder& b, const Instruction& it) {
  switch (it.literals[0]) {
    case GLSLstd450SAbs: return magnitude(b, it.operand(0));
    case GLSLstd450UMin: return choose(b, Op::ULessThan, it.operand(0), it.operand(1));
    case GLSLstd450UMax: return choose(b, Op::UGreaterThan, it.operand(0), it.operand(1));
    case GLSLstd450SMin: return choose(b, Op::SLessThan, it.operand(0), it.operand(1));
    case GLSLstd450SMax: return choose(b, Op::SGreaterThan, it.operand(0), it.operand(1));
    default: return nullptr;
  }
}

/// Two lanes at a time, as four words. Arrays have no 64-bit integers on such a target.
Value* expandAccess(Builder& b, const Instruction& access) {
  const Instruction* first = access.operand(0)->as(Op::IntToPtr);
  if (first == nullptr) return nullptr;
  const Type type = accessedType(access);
  std::vector<Value*> pieces;
  for (unsigned lane = 0; lane < type.lanes; lane += 2) {
    const Type piece = type.withLanes(std::min(type.lanes - lane, 2U));
    const Type words = i32.withLanes(2 * piece.lanes);
    const unsigned offset = lane * type.laneBytes();
    Value* pointer = lane == 0 ? access.operand(0)
                               : b.bitcast(b.binaryWith(Op::IAdd, first->operand(0), offset), first->type());
    const uint64_t alignment = alignmentAt(access.literals[0], offset);
    pieces.push_back(access.op == Op::Load
                         ? b.bitcast(loadLike(b, access, words, pointer, alignment), piece)
                         : storeLike(b, access, pointer,
                                     b.bitcast(b.slice(access.operand(1), lane, piece.lanes), words),
                                     alignment));
  }
  return access.op == Op::Load ? b.concatenate(pieces) : pieces.back();
}

void numberCases(Builder& b, Instruction& it) {
  Value* number = b.zero(i32);
  for (size_t i = 0; i < it.literals.size(); ++i) {
    number =
        b.select(b.compareWith(Op::IEqual, it.operand(0), it.literals[i]), b.constant(i32, i + 1), number);
    it.literals[i] = i + 1;
  }
  it.setOperand(0, number);
}

/// A reduction or scan in which one word depends on the other. `op` is arithmetic, or picks by comparing.
struct Reduction {
  spv::Op opcode;
  Op op;
  uint64_t identity;
};

constexpr Reduction reductions[] = {
    {spv::Op::OpGroupNonUniformIAdd, Op::IAdd, 0},
    {spv::Op::OpGroupNonUniformIMul, Op::IMul, 1},
    {spv::Op::OpGroupNonUniformUMin, Op::ULessThan, UINT64_MAX},
    {spv::Op::OpGroupNonUniformUMax, Op::UGreaterThan, 0},
    {spv::Op::OpGroupNonUniformSMin, Op::SLessThan, INT64_MAX},
    {spv::Op::OpGroupNonUniformSMax, Op::SGreaterThan, uint64_t{1} << 63},
};

/// Whether the value of the work-item `other` counts toward this one's result, if both take part.
Value* contributes(Builder& b, const Instruction& group, Value* other) {
  Value* self = readInput(b, spv::BuiltIn::SubgroupLocalInvocationId);
  switch (group.literal<spv::GroupOperation>(2)) {
    case spv::GroupOperation::InclusiveScan: return b.compare(Op::ULessThanEqual, other, self);
    case spv::GroupOperation::ExclusiveScan: return b.unsignedLess(other, self);
    case spv::GroupOperation::ClusteredReduce: return b.unsignedLess(b.bitXor(other, self), group.operand(1));
    default: return b.constant(boolean, 1);
  }
}

/// Every work-item looks at the value of each in turn.
Value* reduceInTurn(Builder& b, const Instruction& group, const Reduction& reduction, Value* x) {
  const auto together = [&](spv::Op opcode, Type type, List<Value*> operands) {
    return b.emit(Op::Group, type, operands, {literalOf(opcode), group.literals[1]});
  };
  Value* active = together(spv::Op::OpGroupNonUniformBallot, i32.withLanes(4), {b.constant(boolean, 1)});
  Value* last = b.doWhile(b.construct({b.constant(i64, reduction.identity), b.zero(i64)}), [&](Value* state) {
    Value* total = b.extract(state, 0);
    Value* other = lowWord(b, b.extract(state, 1));
    Value* value = together(spv::Op::OpGroupNonUniformShuffle, i64, {x, other});
    Value* counts = together(spv::Op::OpGroupNonUniformBallotBitExtract, boolean, {active, other});
    counts = b.bitAnd(counts, contributes(b, group, other));
    Value* combined = isIntegerCompare(reduction.op) ? choose(b, reduction.op, total, value)
                                                     : b.binary(reduction.op, total, value);
    other = b.binaryWith(Op::IAdd, other, 1);
    return Builder::Iteration{b.construct({b.select(counts, combined, total), b.zeroResize(other, 64)}),
                              b.unsignedLess(other, readInput(b, spv::BuiltIn::SubgroupSize))};
  });
  return b.extract(last, 0);
}

Value* expandGroup(Builder& b, const Instruction& group) {
  const auto* reduction = std::ranges::find(reductions, group.literal<spv::Op>(0), &Reduction::opcode);
  if (reduction == std::end(reductions)) return nullptr;
  std::vector<Value*> lanes = b.lanes(group.operand(0));
  for (Value*& lane : lanes) lane = reduceInTurn(b, group, *reduction, lane);
  return b.construct(lanes);
}

Value* expand(Builder& b, Instruction& it) {
  const auto hasLongType = [](const Value* value) { return isLong(value->type()); };
  if (!hasLongType(&it) && std::ranges::none_of(it.operands(), hasLongType)) return nullptr;
  switch (it.op) {
    case Op::IMul: {
      const uint64_t factor = uniformBits(it.operand(1)).value_or(0);
      return std::has_single_bit(factor) ? b.shiftLeft(it.operand(0), exponentOf(factor)) : nullptr;
    }
    case Op::ConvertUToF:
    case Op::ConvertSToF:
    case Op::ConvertFToU:
    case Op::ConvertFToS: return expandConversion(b, it);
    case Op::Glsl: return expandGlsl(b, it);
    case Op::Load:
    case Op::Store: return expandAccess(b, it);
    case Op::Group: return expandGroup(b, it);
    case Op::Switch: numberCases(b, it); return nullptr;
    default: return nullptr;
  }
}

}  // namespace

void expandLongOperations(Translation& translation) {
  const Target& target = translation.target;
  rewrite(translation.module, [&](Builder& b, Instruction& it) {
    const bool isFromFloat = it.op == Op::ConvertFToU || it.op == Op::ConvertFToS;
    return !target.has(Feature::Int64) || (isFromFloat && !target.has(Feature::CpuLanes)) ? expand(b, it)
                                                                                          : nullptr;
  });
}

}  // namespace scoria::translator
