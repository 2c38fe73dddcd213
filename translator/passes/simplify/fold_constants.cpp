#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "translator/ir/float_bits.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using Bits = std::optional<uint64_t>;

struct Lane {
  uint64_t bits;
  int64_t signedValue;
};

Bits evaluateGlsl(uint64_t number, Lane a, Lane b) {
  switch (number) {
    case GLSLstd450UMin: return std::min(a.bits, b.bits);
    case GLSLstd450UMax: return std::max(a.bits, b.bits);
    case GLSLstd450SMin: return std::min(a.signedValue, b.signedValue);
    case GLSLstd450SMax: return std::max(a.signedValue, b.signedValue);
    case GLSLstd450SAbs: return a.signedValue < 0 ? 0 - a.bits : a.bits;
    default: return std::nullopt;
  }
}

/// Only integers that a double holds exactly, so that there is one rounding.
Bits integerToFloat(uint64_t magnitude, bool isNegative, unsigned width) {
  if (magnitude >= uint64_t{1} << 53) return std::nullopt;
  const auto value = static_cast<double>(static_cast<int64_t>(magnitude));
  return floatToBits(isNegative ? -value : value, width);
}

Bits evaluateInteger(const Instruction& it, Lane x, Lane y) {
  const unsigned width = it.type().bits;
  const uint64_t a = x.bits;
  const uint64_t b = y.bits;
  const int64_t sa = x.signedValue;
  const int64_t sb = y.signedValue;
  switch (it.op) {
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::UDiv: return b == 0 ? 0 : a / b;
    case Op::UMod: return b == 0 ? 0 : a % b;
    case Op::SDiv: return sb == 0 || sb == -1 ? a * b : static_cast<uint64_t>(sa / sb);
    case Op::SRem: return sb == 0 || sb == -1 ? 0 : sa % sb;
    case Op::SNegate: return 0 - a;
    case Op::Not:
    case Op::LogicalNot: return ~a;
    case Op::BitwiseAnd:
    case Op::LogicalAnd: return a & b;
    case Op::BitwiseOr:
    case Op::LogicalOr: return a | b;
    case Op::BitwiseXor: return a ^ b;
    case Op::ShiftLeftLogical: return a << b % width;
    case Op::ShiftRightLogical: return a >> b % width;
    case Op::ShiftRightArithmetic: return sa >> b % width;
    case Op::BitCount: return std::popcount(a);
    case Op::UMulHigh: return static_cast<uint64_t>(__uint128_t{a} * b >> width);
    case Op::SMulHigh: return static_cast<uint64_t>(__int128_t{sa} * sb >> width);
    case Op::IEqual:
    case Op::LogicalEqual: return a == b;
    case Op::INotEqual:
    case Op::LogicalNotEqual: return a != b;
    case Op::ULessThan: return a < b;
    case Op::ULessThanEqual: return a <= b;
    case Op::UGreaterThan: return a > b;
    case Op::UGreaterThanEqual: return a >= b;
    case Op::SLessThan: return sa < sb;
    case Op::SLessThanEqual: return sa <= sb;
    case Op::SGreaterThan: return sa > sb;
    case Op::SGreaterThanEqual: return sa >= sb;
    case Op::UConvert: return a;
    case Op::SConvert: return sa;
    case Op::ConvertUToF: return integerToFloat(a, false, width);
    case Op::ConvertSToF: return integerToFloat(sa < 0 ? 0 - static_cast<uint64_t>(sa) : a, sa < 0, width);
    case Op::Glsl: return evaluateGlsl(it.literals[0], x, y);
    default: return std::nullopt;
  }
}

bool isDenormal(uint64_t bits, unsigned width) {
  const uint64_t magnitude = bits & ((uint64_t{1} << (width - 1)) - 1);
  return magnitude != 0 && magnitude < uint64_t{1} << (width == 16 ? 10 : width == 32 ? 23 : 52);
}

/// Rounds an exact result. NaNs and denormals are left to the device, whose they are.
Bits rounded(double exact, unsigned width) {
  const uint64_t bits = floatToBits(exact, width);
  return std::isnan(exact) || isDenormal(bits, width) ? std::nullopt : Bits(bits);
}

/// Only sums that are exact in a double and not zero, which the host's rounding mode cannot touch.
Bits sum(double a, double b, unsigned width) {
  if (width == 64 || !std::isfinite(a) || !std::isfinite(b) || a == -b) return std::nullopt;
  if (a != 0 && b != 0 && std::abs(std::ilogb(a) - std::ilogb(b)) > 28) return std::nullopt;
  return rounded(a + b, width);
}

/// The functions that are exact.
Bits evaluateFloatGlsl(uint64_t number, double a, unsigned width) {
  switch (number) {
    case GLSLstd450FAbs: return rounded(std::abs(a), width);
    case GLSLstd450Floor: return rounded(std::floor(a), width);
    case GLSLstd450Ceil: return rounded(std::ceil(a), width);
    case GLSLstd450Trunc: return rounded(std::trunc(a), width);
    case GLSLstd450RoundEven: return rounded(std::copysign(a - std::remainder(a, 1), a), width);
    default: return std::nullopt;
  }
}

Bits evaluateFloat(const Instruction& it, uint64_t x, uint64_t y, unsigned width) {
  if (isDenormal(x, width) || isDenormal(y, width)) return std::nullopt;
  const double a = floatFromBits(x, width);
  const double b = floatFromBits(y, width);
  const int resultWidth = it.type().bits;
  switch (it.op) {
    case Op::FNegate: return x ^ uint64_t{1} << (width - 1);
    case Op::FAdd: return sum(a, b, width);
    case Op::FSub: return sum(a, -b, width);
    case Op::FMul: return width == 64 ? std::nullopt : rounded(a * b, width);
    case Op::FConvert: return rounded(a, resultWidth);
    case Op::ConvertFToU:
      return a >= 0 && a < std::ldexp(1.0, resultWidth) ? Bits(static_cast<uint64_t>(a)) : std::nullopt;
    case Op::ConvertFToS:
      return std::abs(a) < std::ldexp(1.0, resultWidth - 1) ? Bits(static_cast<int64_t>(a)) : std::nullopt;
    case Op::FOrdEqual: return a == b;
    case Op::FOrdNotEqual: return std::islessgreater(a, b);
    case Op::FOrdLessThan: return std::isless(a, b);
    case Op::FOrdLessThanEqual: return std::islessequal(a, b);
    case Op::FOrdGreaterThan: return std::isgreater(a, b);
    case Op::FOrdGreaterThanEqual: return std::isgreaterequal(a, b);
    case Op::FUnordEqual: return !std::islessgreater(a, b);
    case Op::FUnordNotEqual: return a != b;
    case Op::FUnordLessThan: return !std::isgreaterequal(a, b);
    case Op::FUnordLessThanEqual: return !std::isgreater(a, b);
    case Op::FUnordGreaterThan: return !std::islessequal(a, b);
    case Op::FUnordGreaterThanEqual: return !std::isless(a, b);
    case Op::IsNan: return std::isnan(a);
    case Op::IsInf: return std::isinf(a);
    case Op::Glsl: return evaluateFloatGlsl(it.literals[0], a, width);
    default: return std::nullopt;
  }
}

/// An operation on a choice between two constants is a choice between its results.
Value* foldIntoChoice(Builder& b, Instruction& it) {
  const Instruction* choice = it.operand(0)->as(Op::Select);
  const Constant* other = it.operands().size() == 2 ? it.operand(1)->as<Constant>() : nullptr;
  if (choice == nullptr || it.op == Op::Select || (other == nullptr && it.operands().size() > 1))
    return nullptr;
  Value* results[2];
  for (size_t side = 0; side < 2; ++side) {
    const Constant* chosen = choice->operand(1 + side)->as<Constant>();
    results[side] = chosen != nullptr ? evaluate(it, {chosen, other != nullptr ? other : chosen}) : nullptr;
    if (results[side] == nullptr) return nullptr;
  }
  return b.select(choice->operand(0), results[0], results[1]);
}

}  // namespace

Constant* constantFromBytes(Module& module, Type type, std::span<const uint8_t> bytes) {
  std::vector<uint64_t> lanes(type.lanes);
  for (size_t i = 0; i < std::min<size_t>(bytes.size(), type.bytes()); ++i) {
    lanes[i / type.laneBytes()] |= uint64_t{bytes[i]} << 8 * (i % type.laneBytes());
  }
  return module.constantLanes(type, lanes);
}

Constant* evaluate(const Instruction& it, List<const Constant*> operands) {
  Module& module = it.block()->function()->module();
  const Constant& a = *operands.front();
  const Constant& b = *operands[operands.size() > 1 ? 1 : 0];
  if (it.has(Flag::Saturate) || (it.op != Op::Glsl && !it.literals.empty())) return nullptr;
  if (a.type().lanes != it.type().lanes || b.type().lanes != it.type().lanes) return nullptr;
  std::vector<uint64_t> lanes(it.type().lanes);
  for (unsigned i = 0; i < lanes.size(); ++i) {
    const Bits bits = it.op == Op::Select ? operands[2 - a.bits(i)]->bits(i)
                      : a.type().isFloat()
                          ? evaluateFloat(it, a.bits(i), b.bits(i), a.type().bits)
                          : evaluateInteger(it, {a.bits(i), a.signedValue(i)}, {b.bits(i), b.signedValue(i)});
    if (!bits) return nullptr;
    lanes[i] = *bits;
  }
  return module.constantLanes(it.type(), lanes);
}

Value* foldConstants(Builder& b, Instruction& it, KnownBits& /*known*/) {
  if (!hasTrait(it.op, trait::Lanewise) || it.operands().size() > 3) return nullptr;
  const Constant* operands[3];
  size_t count = 0;
  for (size_t i = 0; i < it.operands().size(); ++i) {
    // Some bits of the result may be defined all the same, as when the rest of a word is filled in.
    if (it.operand(i)->isUndefined() && it.op != Op::Select) it.setOperand(i, b.zero(it.operand(i)->type()));
    if (const Constant* constant = it.operand(i)->as<Constant>()) operands[count++] = constant;
  }
  if (count == it.operands().size()) return evaluate(it, std::span<const Constant* const>(operands, count));
  if (hasTrait(it.op, trait::Commutative) && it.operand(0)->as<Constant>() != nullptr) {
    it.setOperands({it.operand(1), it.operand(0)});
  }
  return foldIntoChoice(b, it);
}

}  // namespace scoria::translator
