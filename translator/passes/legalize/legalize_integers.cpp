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
      case Op::SMulHigh: return bits < 32 ? narrowMultiplyHigh(b, instruction) : nullptr;
      default: return nullptr;
    }
  });
}

}  // namespace scoria::translator
