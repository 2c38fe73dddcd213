#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

Value* countBits(Builder& b, Value* value) {
  const auto countLowWord = [&](Value* part) { return b.unary(Op::BitCount, b.zeroResize(part, 32)); };
  Value* count = countLowWord(value);
  if (value->type().bits == 64) count = b.add(count, countLowWord(b.shiftRight(value, 32)));
  return b.zeroResize(count, value->type().bits);
}

Value* reverseBits(Builder& b, Value* value) {
  const unsigned bits = value->type().bits;
  const auto reverseLowWord = [&](Value* part) { return b.unary(Op::BitReverse, b.zeroResize(part, 32)); };
  if (bits < 32) return b.zeroResize(b.shiftRight(reverseLowWord(value), 32 - bits), bits);
  Value* high = b.shiftLeft(b.zeroResize(reverseLowWord(value), 64), 32);
  return b.bitOr(high, b.zeroResize(reverseLowWord(b.shiftRight(value, 32)), 64));
}

Value* narrowMultiplyHigh(Builder& b, const Instruction& multiply) {
  const unsigned bits = multiply.type().bits;
  const auto widen = [&](Value* factor) {
    return multiply.op == Op::SMulHigh ? b.signResize(factor, 32) : b.zeroResize(factor, 32);
  };
  Value* first = widen(multiply.operand(0));
  return b.zeroResize(b.shiftRight(b.multiply(first, widen(multiply.operand(1))), bits), bits);
}

/// Schoolbook multiplication in 32-bit digits, none of whose sums can overflow.
Value* longMultiplyHigh(Builder& b, const Instruction& multiply) {
  Value* x = multiply.operand(0);
  Value* y = multiply.operand(1);
  const auto low = [&](Value* value) { return b.mask(value, UINT32_MAX); };
  const auto high = [&](Value* value) { return b.shiftRight(value, 32); };
  Value* const xs[] = {low(x), high(x)};
  Value* const ys[] = {low(y), high(y)};
  const auto productPlus = [&](int i, int j, Value* addend) {
    return b.add(b.multiply(xs[i], ys[j]), addend);
  };
  Value* first = productPlus(1, 0, high(b.multiply(xs[0], ys[0])));
  Value* second = productPlus(0, 1, low(first));
  Value* result = productPlus(1, 1, high(first));
  result = b.add(result, high(second));
  if (multiply.op == Op::UMulHigh) return result;
  for (const auto& [factor, other] : {std::pair(x, y), std::pair(y, x)}) {
    result = b.subtract(result, b.bitAnd(b.binaryWith(Op::ShiftRightArithmetic, factor, 63), other));
  }
  return result;
}

Value* signedRemainder(Builder& b, Value* dividend, Value* divisor) {
  return b.subtract(dividend, b.multiply(b.binary(Op::SDiv, dividend, divisor), divisor));
}

}  // namespace

void legalizeIntegers(Translation& translation) {
  rewrite(translation.module, [](Builder& b, Instruction& instruction) -> Value* {
    const unsigned bits = instruction.type().bits;
    switch (instruction.op) {
      case Op::SRem: return signedRemainder(b, instruction.operand(0), instruction.operand(1));
      case Op::BitCount: return bits != 32 ? countBits(b, instruction.operand(0)) : nullptr;
      case Op::BitReverse: return bits != 32 ? reverseBits(b, instruction.operand(0)) : nullptr;
      case Op::UMulHigh:
      case Op::SMulHigh:
        return bits < 32    ? narrowMultiplyHigh(b, instruction)
               : bits == 64 ? longMultiplyHigh(b, instruction)
                            : nullptr;
      default: return nullptr;
    }
  });
}

}  // namespace scoria::translator
