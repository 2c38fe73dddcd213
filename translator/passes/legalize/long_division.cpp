#include <bit>

#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/legalize/opaque.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr Type twoWords = i32.withLanes(2);

/// Multiplies by the 65-bit reciprocal, rounded up.
Value* divideByConstant(Builder& b, Value* dividend, uint64_t divisor) {
  if (std::has_single_bit(divisor)) return b.shiftRight(dividend, std::countr_zero(divisor));
  const unsigned bits = std::bit_width(divisor);
  const __uint128_t excess = (__uint128_t{1} << bits) - divisor;
  Value* high = b.binaryWith(Op::UMulHigh, dividend, static_cast<uint64_t>((excess << 64) / divisor) + 1);
  return b.shiftRight(b.add(b.shiftRight(b.subtract(dividend, high), 1), high), bits - 1);
}

/// A float gives 19 bits of 2^64 / divisor, from below even if the device's division is off by 2.5 ulp. Two
/// of Newton's steps leave that less than 2 short, and so the quotient at most 2.
Value* divideByReciprocal(Builder& b, Value* dividend, Value* divisor) {
  Value* estimate =
      b.binary(Op::FDiv, b.floatConstant(f32, 0x1p64 - 0x1p44), b.emit(Op::ConvertUToF, f32, {divisor}));
  Value* reciprocal = b.emit(Op::ConvertFToU, i64, {estimate});
  Value* negated = b.unary(Op::SNegate, divisor);
  for (int step = 0; step < 2; ++step)
    reciprocal = b.add(reciprocal, b.binary(Op::UMulHigh, reciprocal, b.multiply(reciprocal, negated)));

  Value* quotient = b.binary(Op::UMulHigh, dividend, reciprocal);
  Value* remainder = b.add(dividend, b.multiply(quotient, negated));
  Value* isExact = b.unsignedLess(remainder, divisor);
  Value* isOneShort = b.unsignedLess(b.subtract(remainder, divisor), divisor);
  Value* shortfall = b.select(isOneShort, b.constant(i32, 1), b.constant(i32, 2));
  // NVIDIA's driver (580) would test the sum's lowest bit wrongly.
  return b.add(quotient, b.zeroResize(opaque(b, b.select(isExact, b.zero(i32), shortfall)), 64));
}

/// It takes and gives pairs of words, so that it stays pure where longs are emulated, and a quotient and its
/// remainder share a call.
Function* defineDivision(Module& module) {
  Function* function = module.addFunction("divide.64", twoWords);
  Builder b(function->addBlock());
  Value* dividend = b.bitcast(function->addArgument(twoWords), i64);
  Value* divisor = b.bitcast(function->addArgument(twoWords), i64);
  const auto divideWords = [&] {
    Value* word = b.zeroResize(dividend, 32);
    return b.zeroResize(b.binary(Op::UDiv, word, b.zeroResize(divisor, 32)), 64);
  };
  Value* highWords = b.zeroResize(b.shiftRight(b.bitOr(dividend, divisor), 32), 32);
  Value* quotient = b.ifElse(b.compareWith(Op::IEqual, highWords, 0), divideWords,
                             [&] { return divideByReciprocal(b, dividend, divisor); });
  b.emit(Op::Return, voidType, {b.bitcast(quotient, twoWords)});
  return function;
}

class Divider {
 public:
  explicit Divider(const Target& target)
      : deviceDivides_(target.has(Feature::CpuLanes) && target.has(Feature::Int64)) {}

  Value* lower(Builder& b, Instruction& it) {
    const bool isSigned = it.op == Op::SDiv || it.op == Op::SRem;
    if ((!isSigned && it.op != Op::UDiv && it.op != Op::UMod) || it.type().bits != 64) return nullptr;
    if (deviceDivides_ && uniformBits(it.operand(1)).value_or(0) == 0) return nullptr;
    std::vector<Value*> lanes = b.lanes(it.operand(0));
    for (unsigned lane = 0; lane < lanes.size(); ++lane) {
      Value* dividend = lanes[lane];
      Value* divisor = b.extract(it.operand(1), lane);
      lanes[lane] = isSigned ? signedQuotient(b, dividend, divisor) : quotient(b, dividend, divisor);
      if (it.op == Op::SRem || it.op == Op::UMod)
        lanes[lane] = b.subtract(dividend, b.multiply(lanes[lane], divisor));
    }
    return b.construct(lanes);
  }

 private:
  Value* quotient(Builder& b, Value* dividend, Value* divisor) {
    if (const uint64_t bits = uniformBits(divisor).value_or(0)) return divideByConstant(b, dividend, bits);
    if (division_ == nullptr) division_ = defineDivision(b.module());
    return b.bitcast(b.call(division_, {b.bitcast(dividend, twoWords), b.bitcast(divisor, twoWords)}), i64);
  }

  Value* signedQuotient(Builder& b, Value* dividend, Value* divisor) {
    const auto signOf = [&](Value* value) { return b.binaryWith(Op::ShiftRightArithmetic, value, 63); };
    const auto negateIf = [&](Value* sign, Value* value) { return b.subtract(b.bitXor(value, sign), sign); };
    const auto magnitude = [&](Value* value) -> Value* {
      const std::optional<uint64_t> bits = uniformBits(value);
      return bits ? b.constant(i64, *bits > INT64_MAX ? -*bits : *bits) : negateIf(signOf(value), value);
    };
    Value* sign = signOf(dividend);
    sign = b.bitXor(sign, signOf(divisor));
    dividend = magnitude(dividend);
    return negateIf(sign, quotient(b, dividend, magnitude(divisor)));
  }

  const bool deviceDivides_;
  Function* division_ = nullptr;
};

}  // namespace

void expandLongDivision(Translation& translation) {
  Divider divider(translation.target);
  rewrite(translation.module, [&](Builder& b, Instruction& it) { return divider.lower(b, it); });
}

}  // namespace scoria::translator
