#include "translator/passes/builtins/conversions.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace scoria::translator::builtins {
namespace {

Value* withBound(Emitter& e, GLSLstd450 bound, Value* x, uint64_t bits) {
  return e.glsl(bound, {x, e.constant(x->type(), bits)});
}

/// For a mode other than to nearest: the lanes in which an inexact magnitude grows.
Value* roundsAway(Emitter& e, Value* isNegative, Rounding rounding) {
  if (rounding == Rounding::TowardZero) return e.zero(isNegative->type());
  return rounding == Rounding::Down ? isNegative : e.bitNot(isNegative);
}

/// The bits of `x` in a narrower format, by integer arithmetic alone.
Value* narrowBits(Emitter& e, Value* x, FloatFormat to, Rounding rounding) {
  const FloatFormat from(x->type().bits);
  const Type type = x->type().asInt();
  const auto number = [&](uint64_t bits) { return e.constant(type, bits); };
  Value* bits = e.bitsOf(x);
  Value* magnitude = e.mask(bits, from.magnitudeMask());

  // Below the least normal exponent of `to`, the exponent field keeps just the implicit bit, and more drops.
  const uint64_t leastExponent = from.bias() - to.bias() + 1;
  Value* exponent = withBound(e, GLSLstd450UMax, e.shiftRight(magnitude, from.mantissaBits), 1);
  exponent = withBound(e, GLSLstd450UMin, exponent, leastExponent);
  Value* rebiased = e.subtract(magnitude, e.shiftLeft(e.subtract(exponent, number(1)), from.mantissaBits));
  Value* dropped = e.subtract(number(leastExponent + from.mantissaBits - to.mantissaBits), exponent);
  dropped = withBound(e, GLSLstd450UMin, dropped, from.mantissaBits + 2);
  Value* almostUnit = e.subtract(e.binary(Op::ShiftLeftLogical, number(1), dropped), number(1));

  Value* increment = nullptr;
  Value* limit = number(to.infinity());
  if (rounding == Rounding::NearestEven) {
    increment =
        e.add(e.shiftRight(almostUnit, 1), e.mask(e.binary(Op::ShiftRightLogical, rebiased, dropped), 1));
  } else {
    Value* away = roundsAway(e, e.isNegative(bits), rounding);
    increment = e.select(away, almostUnit, number(0));
    Value* mayBeInfinite = e.bitOr(away, e.equal(magnitude, number(from.infinity())));
    limit = e.select(mayBeInfinite, limit, number(to.infinity() - 1));
  }
  Value* rounded = e.binary(Op::ShiftRightLogical, e.add(rebiased, increment), dropped);
  Value* result = e.select(e.unsignedLess(number(from.infinity()), magnitude), number(to.quietNan()),
                           e.glsl(GLSLstd450UMin, {rounded, limit}));
  return e.zeroResize(e.bitOr(result, e.mask(e.shiftRight(bits, from.bits - to.bits), to.signBit())),
                      to.bits);
}

bool keepsHalfDenormals(const Emitter& e) {
  return e.has(Feature::Float16) && e.has(Feature::DenormalMode16);
}

/// Drivers take double to half through float, which rounds twice.
bool narrowsExactly(const Emitter& e, unsigned from, unsigned to, Rounding rounding) {
  if (rounding != Rounding::NearestEven) return false;
  return to == 32 || (from == 32 && keepsHalfDenormals(e) && e.has(Feature::RoundToEven16));
}

Value* resizeFloat(Emitter& e, Value* x, unsigned bits) {
  return e.emit(Op::FConvert, x->type().withBits(bits), {x});
}

Value* convertInteger(Emitter& e, Value* x, bool fromSigned, unsigned bits, bool toSigned) {
  const unsigned fromBits = x->type().bits;
  const uint64_t greatest = Type::integer(bits).laneMask() >> (toSigned ? 1 : 0);
  if (fromSigned && !toSigned) x = withBound(e, GLSLstd450SMax, x, 0);
  if (fromSigned && toSigned && bits < fromBits) x = withBound(e, GLSLstd450SMax, x, ~greatest);
  if (greatest < x->type().laneMask() >> (fromSigned ? 1 : 0)) {
    x = withBound(e, fromSigned ? GLSLstd450SMin : GLSLstd450UMin, x, greatest);
  }
  return fromSigned && toSigned ? e.signResize(x, bits) : e.zeroResize(x, bits);
}

Value* floatToInteger(Emitter& e, Value* x, Type type, bool isSigned, Rounding rounding, bool saturates) {
  if (x->type().bits == 16) x = convertFloat(e, x, 32);
  if (rounding == Rounding::NearestEven) x = e.invoke(cl::Rint, {x});
  if (rounding == Rounding::Up) x = e.glsl(GLSLstd450Ceil, {x});
  if (rounding == Rounding::Down) x = e.glsl(GLSLstd450Floor, {x});
  const auto truncate = [&](Value* inRange) {
    const Op op = isSigned || type.bits < 32 ? Op::ConvertFToS : Op::ConvertFToU;
    return e.zeroResize(e.emit(op, type.withBits(std::max<unsigned>(type.bits, 32)), {inRange}), type.bits);
  };
  if (!saturates) return truncate(x);

  const unsigned valueBits = type.bits - (isSigned ? 1U : 0U);
  const double beyond = std::ldexp(1.0, static_cast<int>(valueBits));
  // The maximum turns a NaN into the lower bound, which is right for an unsigned result.
  Value* raised = e.glsl(GLSLstd450NMax, {x, e.like(x, isSigned ? -beyond : 0)});
  Value* result = nullptr;
  if (valueBits <= FloatFormat(x->type().bits).mantissaBits) {
    result = truncate(e.glsl(GLSLstd450NMin, {raised, e.like(x, beyond - 1)}));
  } else {
    Value* fits = e.compare(Op::FOrdLessThan, raised, e.like(x, beyond));
    result = e.select(fits, truncate(raised), e.constant(type, type.laneMask() >> (type.bits - valueBits)));
  }
  return isSigned ? e.select(e.isNan(x), e.zero(type), result) : result;
}

Value* integerToFloat(Emitter& e, Value* x, bool isSigned, Type type, Rounding rounding) {
  // An integer that a float cannot hold is far beyond the range of half, so nothing is rounded twice.
  if (type.bits == 16) {
    return convertFloat(e, integerToFloat(e, x, isSigned, type.withBits(32), Rounding::NearestEven), 16,
                        rounding);
  }
  const FloatFormat format(type.bits);
  if (rounding == Rounding::NearestEven || x->type().bits <= format.mantissaBits) {
    return e.emit(isSigned ? Op::ConvertSToF : Op::ConvertUToF, type, {x});
  }
  // Without the bits that do not fit, the magnitude converts exactly.
  Value* isNegative = isSigned ? e.isNegative(x) : e.zero(type.asBool());
  Value* magnitude = isSigned ? e.glsl(GLSLstd450SAbs, {x}) : x;
  Value* excessMask = e.constant(x->type(), x->type().laneMask() >> (format.mantissaBits + 1));
  Value* zeros = withBound(e, GLSLstd450UMin, e.invoke(cl::Clz, {magnitude}), x->type().bits - 1U);
  Value* excess = e.bitAnd(magnitude, e.binary(Op::ShiftRightLogical, excessMask, zeros));
  Value* bits = e.bitsOf(e.emit(Op::ConvertUToF, type, {e.subtract(magnitude, excess)}));
  Value* grows = e.bitAnd(roundsAway(e, isNegative, rounding), e.compareWith(Op::INotEqual, excess, 0));
  Value* rounded = e.bitcast(e.select(grows, e.binaryWith(Op::IAdd, bits, 1), bits), type);
  return e.select(isNegative, e.unary(Op::FNegate, rounded), rounded);
}

}  // namespace

Rounding roundingOf(std::span<const uint64_t> literals, Rounding otherwise) {
  if (literals.empty()) return otherwise;
  if (literals[0] > ir::literalOf(Rounding::Down)) {
    throw Error("there is no rounding mode " + std::to_string(literals[0]));
  }
  return static_cast<Rounding>(literals[0]);
}

Value* convertFloat(Emitter& e, Value* x, unsigned bits, Rounding rounding) {
  const unsigned from = x->type().bits;
  if (from == bits) return x;
  if (from == 16)
    return convertFloat(e, keepsHalfDenormals(e) ? resizeFloat(e, x, 32) : decodeHalf(e, e.bitsOf(x)), bits);
  if (from < bits || narrowsExactly(e, from, bits, rounding)) return resizeFloat(e, x, bits);
  return e.bitcast(narrowBits(e, x, FloatFormat(bits), rounding), x->type().withBits(bits));
}

Value* encodeHalf(Emitter& e, Value* x, Rounding rounding) {
  const unsigned from = x->type().bits;
  if (from == 16 || narrowsExactly(e, from, 16, rounding)) return e.bitsOf(convertFloat(e, x, 16));
  return narrowBits(e, x, FloatFormat(16), rounding);
}

Value* decodeHalf(Emitter& e, Value* bits) {
  if (keepsHalfDenormals(e)) return resizeFloat(e, e.bitcast(bits, bits->type().asFloat()), 32);
  constexpr FloatFormat half(16);
  constexpr FloatFormat single(32);
  Value* word = e.zeroResize(bits, 32);
  const Type type = word->type().asFloat();
  Value* magnitude = e.mask(word, half.magnitudeMask());
  Value* aligned = e.shiftLeft(magnitude, single.mantissaBits - half.mantissaBits);
  Value* normal =
      e.select(e.compareWith(Op::ULessThan, magnitude, half.infinity()),
               e.binaryWith(Op::IAdd, aligned, (single.bias() - half.bias()) << single.mantissaBits),
               e.binaryWith(Op::BitwiseOr, aligned, single.infinity()));
  Value* denormal = e.bitsOf(e.scale(e.emit(Op::ConvertSToF, type, {magnitude}), 0x1p-24));
  Value* result =
      e.select(e.compareWith(Op::ULessThanEqual, magnitude, half.mantissaMask()), denormal, normal);
  return e.bitcast(e.bitOr(result, e.shiftLeft(e.mask(word, half.signBit()), 16)), type);
}

Value* lowerConversion(Emitter& e, Instruction& conversion) {
  const Op op = conversion.op;
  Value* x = conversion.operand(0);
  const Type type = conversion.type();
  const bool saturates = conversion.has(Flag::Saturate);
  switch (op) {
    case Op::FConvert:
      return convertFloat(e, x, type.bits, roundingOf(conversion.literals, Rounding::NearestEven));
    case Op::ConvertFToS:
    case Op::ConvertFToU:
      return floatToInteger(e, x, type, op == Op::ConvertFToS,
                            roundingOf(conversion.literals, Rounding::TowardZero), saturates);
    case Op::ConvertSToF:
    case Op::ConvertUToF:
      return integerToFloat(e, x, op == Op::ConvertSToF, type,
                            roundingOf(conversion.literals, Rounding::NearestEven));
    case Op::SatConvertSToU: return convertInteger(e, x, true, type.bits, false);
    case Op::SatConvertUToS: return convertInteger(e, x, false, type.bits, true);
    default: break;
  }
  conversion.literals.clear();
  return saturates ? convertInteger(e, x, op == Op::SConvert, type.bits, op == Op::SConvert) : nullptr;
}

}  // namespace scoria::translator::builtins
