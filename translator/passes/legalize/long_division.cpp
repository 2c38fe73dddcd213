#include <bit>

#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Multiplies by the 65-bit reciprocal, rounded up, of a divisor that is no power of two.
Value* unsignedQuotient(Builder& b, Value* dividend, uint64_t divisor) {
  const unsigned bits = std::bit_width(divisor);
  const __uint128_t excess = (__uint128_t{1} << bits) - divisor;
  Value* high = b.binaryWith(Op::UMulHigh, dividend, static_cast<uint64_t>((excess << 64) / divisor) + 1);
  return b.shiftRight(b.add(b.shiftRight(b.subtract(dividend, high), 1), high), bits - 1);
}

Value* signedQuotient(Builder& b, Value* dividend, uint64_t magnitude, bool isNegative) {
  const auto negateIf = [&](Value* value, Value* mask) { return b.subtract(b.bitXor(value, mask), mask); };
  Value* sign = b.binaryWith(Op::ShiftRightArithmetic, dividend, 63);
  Value* quotient = unsignedQuotient(b, negateIf(dividend, sign), magnitude);
  return negateIf(quotient, isNegative ? b.bitNot(sign) : sign);
}

Value* divideByMultiplying(Builder& b, Instruction& it) {
  const bool isSigned = it.op == Op::SDiv || it.op == Op::SRem;
  if ((!isSigned && it.op != Op::UDiv && it.op != Op::UMod) || it.type().bits != 64) return nullptr;
  const uint64_t divisor = uniformBits(it.operand(1)).value_or(0);
  const bool isNegative = isSigned && divisor > INT64_MAX;
  const uint64_t magnitude = isNegative ? -divisor : divisor;
  if (std::popcount(magnitude) < 2) return nullptr;
  Value* dividend = it.operand(0);
  Value* quotient =
      isSigned ? signedQuotient(b, dividend, magnitude, isNegative) : unsignedQuotient(b, dividend, divisor);
  if (it.op == Op::SDiv || it.op == Op::UDiv) return quotient;
  return b.subtract(dividend, b.multiply(quotient, it.operand(1)));
}

}  // namespace

void divideLongsByMultiplying(Translation& translation) { rewrite(translation.module, divideByMultiplying); }

}  // namespace scoria::translator
