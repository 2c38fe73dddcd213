#include <bit>

#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// (x op c) op d is x op (c op d).
Value* combineConstants(Builder& b, Instruction& it) {
  const Instruction* inner = it.operand(0)->as(it.op);
  if (inner == nullptr || inner->operand(1)->as<Constant>() == nullptr) return nullptr;
  Value* both = evaluate(it, {inner->operand(1)->as<Constant>(), it.operand(1)->as<Constant>()});
  return b.binary(it.op, inner->operand(0), both);
}

Value* foldMask(Builder& b, Instruction& it, uint64_t mask, KnownBits& known) {
  Value* x = it.operand(0);
  const auto possibleBits = [&](const Value* value) -> uint64_t {
    const KnownBits::Facts facts = known.of(value);
    if (facts.maximum == 0) return 0;
    return ~uint64_t{0} >> std::countl_zero(facts.maximum) & ~uint64_t{0} << facts.trailingZeros % 64;
  };
  if ((possibleBits(x) & mask) == 0) return b.zero(it.type());
  if ((possibleBits(x) & ~mask) == 0) return x;
  if (const Instruction* joined = x->as(Op::BitwiseOr)) {
    for (size_t side = 0; side < 2; ++side) {
      if ((possibleBits(joined->operand(side)) & mask) == 0) return b.mask(joined->operand(1 - side), mask);
    }
  }
  // Multiples of the first bit above the mask add nothing under it.
  if (const Instruction* total = x->as(Op::IAdd)) {
    for (size_t side = 0; side < 2; ++side) {
      if (known.trailingZeros(total->operand(side)) >= static_cast<unsigned>(std::bit_width(mask)))
        return b.mask(total->operand(1 - side), mask);
    }
  }
  return combineConstants(b, it);
}

Value* foldShiftRight(Builder& b, Instruction& it, unsigned count, KnownBits& known) {
  Value* x = it.operand(0);
  if (known.maximum(x) >> count == 0) return b.zero(it.type());
  const std::optional<WithConstant> scaled = matchScaling(x);
  if (scaled && scaled->bits != 0 && scaled->bits % (uint64_t{1} << count) == 0 &&
      known.maximum(scaled->operand) <= it.type().laneMask() / scaled->bits) {
    return b.binaryWith(Op::IMul, scaled->operand, scaled->bits >> count);
  }
  if (const Instruction* joined = x->as(Op::BitwiseOr)) {
    for (size_t side = 0; side < 2; ++side) {
      if (known.maximum(joined->operand(side)) >> count == 0)
        return b.shiftRight(joined->operand(1 - side), count);
    }
  }
  return nullptr;
}

Value* foldShift(Builder& b, Instruction& it, uint64_t count, KnownBits& known) {
  const unsigned width = it.type().bits;
  if (count == 0) return it.operand(0);
  if (count >= width) return nullptr;
  const std::optional<WithConstant> inner = matchWithConstant(it.operand(0), it.op);
  if (inner && inner->bits < width - count) return b.binaryWith(it.op, inner->operand, inner->bits + count);
  if (it.op == Op::ShiftRightLogical) return foldShiftRight(b, it, static_cast<unsigned>(count), known);
  const std::optional<WithConstant> lowered = matchWithConstant(it.operand(0), Op::ShiftRightLogical);
  const bool restores = it.op == Op::ShiftLeftLogical && lowered && lowered->bits == count &&
                        known.trailingZeros(lowered->operand) >= count;
  return restores ? lowered->operand : nullptr;
}

Value* foldWithConstant(Builder& b, Instruction& it, uint64_t c, KnownBits& known) {
  Value* x = it.operand(0);
  const uint64_t ones = it.type().laneMask();
  switch (it.op) {
    case Op::IAdd: return c == 0 ? x : combineConstants(b, it);
    case Op::ISub: return b.binaryWith(Op::IAdd, x, 0 - c);
    case Op::IMul:
      if (c <= 1) return c == 0 ? it.operand(1) : x;
      if (const std::optional<WithConstant> scaled = matchScaling(x))
        return b.binaryWith(Op::IMul, scaled->operand, scaled->bits * c);
      return nullptr;
    case Op::UDiv: return std::has_single_bit(c) ? b.shiftRight(x, std::countr_zero(c)) : nullptr;
    case Op::UMod: return std::has_single_bit(c) ? b.mask(x, c - 1) : known.maximum(x) < c ? x : nullptr;
    case Op::SDiv: return c == 1 ? x : nullptr;
    case Op::BitwiseAnd: return foldMask(b, it, c, known);
    case Op::BitwiseOr: return c == 0 ? x : c == ones ? it.operand(1) : combineConstants(b, it);
    case Op::BitwiseXor: return c == 0 ? x : c == ones ? b.bitNot(x) : combineConstants(b, it);
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return foldShift(b, it, c, known);
    default: return nullptr;
  }
}

Value* foldDifference(Builder& b, Value* x, Value* y) {
  if (x == y) return b.zero(x->type());
  if (uniformBits(x) == 0) return b.unary(Op::SNegate, y);
  const Instruction* total = x->as(Op::IAdd);
  if (total == nullptr) return nullptr;
  return total->operand(0) == y ? total->operand(1) : total->operand(1) == y ? total->operand(0) : nullptr;
}

}  // namespace

Value* foldArithmetic(Builder& b, Instruction& it, KnownBits& known) {
  if (it.op == Op::SNegate || it.op == Op::Not || it.op == Op::FNegate) {
    const Instruction* inner = it.operand(0)->as(it.op);
    return inner != nullptr ? inner->operand(0) : nullptr;
  }
  if (!it.type().isInt() || it.operands().size() != 2 || !hasTrait(it.op, trait::Lanewise)) return nullptr;
  Value* x = it.operand(0);
  Value* y = it.operand(1);
  if (const std::optional<uint64_t> c = uniformBits(y)) {
    if (Value* folded = foldWithConstant(b, it, *c, known)) return folded;
  }
  switch (it.op) {
    case Op::ISub: return foldDifference(b, x, y);
    case Op::BitwiseAnd:
    case Op::BitwiseOr: return x == y ? x : nullptr;
    case Op::BitwiseXor: return x == y ? b.zero(it.type()) : nullptr;
    case Op::ShiftRightArithmetic:
      return isNonNegative(x, known) ? b.binary(Op::ShiftRightLogical, x, y) : nullptr;
    case Op::SDiv:
    case Op::SRem:
      if (!isNonNegative(y, known) || !isNonNegative(x, known)) return nullptr;
      return b.binary(it.op == Op::SDiv ? Op::UDiv : Op::UMod, x, y);
    default: return nullptr;
  }
}

}  // namespace scoria::translator
