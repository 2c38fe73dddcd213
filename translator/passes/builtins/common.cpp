// The float functions that take a few instructions in every precision.

#include <numbers>

#include "translator/passes/builtins/division.hpp"
#include "translator/passes/builtins/instruction_set.hpp"

namespace scoria::translator::builtins {
namespace {

Value* copySign(Emitter& e, const Call& call) {
  const FloatFormat format(call.type.bits);
  Value* magnitude = e.mask(e.bitsOf(call[0]), format.magnitudeMask());
  return e.bitcast(e.bitOr(magnitude, e.mask(e.bitsOf(call[1]), format.signBit())), call.type);
}

// For double, lavapipe's own forms of these two are wrong on large numbers and on ties.

Value* truncate(Emitter& e, const Call& call) {
  if (call.type.bits != 64) return e.glsl(GLSLstd450Trunc, {call[0]});
  return e.invoke(cl::Copysign, {e.glsl(GLSLstd450Floor, {e.absolute(call[0])}), call[0]});
}

Value* roundToEven(Emitter& e, const Call& call) {
  if (call.type.bits != 64) return e.glsl(GLSLstd450RoundEven, {call[0]});
  Value* size = e.absolute(call[0]);
  Value* unitLast = e.like(size, 0x1p52);
  Value* rounded = e.invoke(cl::Copysign, {e.floatSubtract(e.floatAdd(size, unitLast), unitLast), call[0]});
  return e.select(e.compare(Op::FOrdLessThan, size, unitLast), rounded, call[0]);
}

/// Halves round away from zero. Adding one half itself would carry the number just below it up to 1.
Value* round(Emitter& e, const Call& call) {
  Value* almostHalf = e.constant(call.type, FloatFormat(call.type.bits).powerOfTwo(-1) - 1);
  return e.invoke(cl::Trunc, {e.floatAdd(call[0], e.invoke(cl::Copysign, {almostHalf, call[0]}))});
}

Value* positiveDifference(Emitter& e, const Call& call) {
  Value* isNone = e.compare(Op::FOrdLessThanEqual, call[0], call[1]);
  return e.select(isNone, e.zero(call.type), e.floatSubtract(call[0], call[1]));
}

/// Compares integers, since a device may flush denormals in a comparison and yet keep them in the result.
template <Op Wins, GLSLstd450 Tie>
Value* byMagnitude(Emitter& e, const Call& call) {
  const uint64_t magnitude = FloatFormat(call.type.bits).magnitudeMask();
  Value* x = e.mask(e.bitsOf(call[0]), magnitude);
  Value* y = e.mask(e.bitsOf(call[1]), magnitude);
  Value* isTie = e.bitOr(e.equal(x, y), e.bitOr(e.isNan(call[0]), e.isNan(call[1])));
  return e.select(isTie, e.glsl(Tie, call.arguments), e.select(e.compare(Wins, x, y), call[0], call[1]));
}

Value* fraction(Emitter& e, const Call& call) {
  Value* x = call[0];
  Value* whole = e.invoke(cl::Floor, {x});
  e.store(call[1], whole, call.type.laneBytes());
  Value* rest = e.floatSubtract(x, whole);
  Value* almostOne = e.constant(call.type, FloatFormat(call.type.bits).powerOfTwo(0) - 1);
  rest = e.select(e.compare(Op::FOrdGreaterThan, rest, almostOne), almostOne, rest);
  Value* keepsSign = e.bitOr(e.isInfinite(x), e.compareWith(Op::FOrdEqual, x, 0));
  return e.select(keepsSign, e.invoke(cl::Copysign, {e.zero(call.type), x}), rest);
}

Value* splitAtPoint(Emitter& e, const Call& call) {
  Value* x = call[0];
  Value* whole = e.invoke(cl::Trunc, {x});
  e.store(call[1], whole, call.type.laneBytes());
  return e.invoke(cl::Copysign, {e.select(e.isInfinite(x), e.zero(call.type), e.floatSubtract(x, whole)), x});
}

Value* notANumber(Emitter& e, const Call& call) {
  const FloatFormat format(call.type.bits);
  Value* payload = e.mask(e.zeroResize(call[0], format.bits), format.mantissaMask());
  return e.bitcast(e.binaryWith(Op::BitwiseOr, payload, format.quietNan()), call.type);
}

/// Counts in integers that are ordered as the floats are, so that denormals are never flushed.
Value* nextAfter(Emitter& e, const Call& call) {
  const FloatFormat format(call.type.bits);
  const auto rank = [&](Value* x) {
    Value* magnitude = e.mask(e.bitsOf(x), format.magnitudeMask());
    return e.select(e.isNegative(e.bitsOf(x)), e.unary(Op::SNegate, magnitude), magnitude);
  };
  Value* from = rank(call[0]);
  Value* to = rank(call[1]);
  Value* bits = e.bitsOf(call[0]);
  Value* shrinks = e.bitXor(e.signedLess(to, from), e.isNegative(from));
  Value* stepped = e.select(shrinks, e.binaryWith(Op::ISub, bits, 1), e.binaryWith(Op::IAdd, bits, 1));
  Value* least = e.binaryWith(Op::BitwiseOr, e.mask(e.bitsOf(call[1]), format.signBit()), 1);
  Value* next = e.bitcast(e.select(e.compareWith(Op::IEqual, from, 0), least, stepped), call.type);
  return e.select(e.bitOr(e.isNan(call[0]), e.isNan(call[1])), e.constant(call.type, format.quietNan()),
                  e.select(e.equal(from, to), call[1], next));
}

Value* multiplyAdd(Emitter& e, const Call& call) { return e.multiplyAdd(call[0], call[1], call[2]); }

Value* clamp(Emitter& e, const Call& call) {
  return e.glsl(GLSLstd450NMin, {e.glsl(GLSLstd450NMax, {call[0], call[1]}), call[2]});
}

Value* degrees(Emitter& e, const Call& call) { return e.scale(call[0], 180 / std::numbers::pi); }
Value* radians(Emitter& e, const Call& call) { return e.scale(call[0], std::numbers::pi / 180); }

Value* mix(Emitter& e, const Call& call) {
  return e.multiplyAdd(e.floatSubtract(call[1], call[0]), call[2], call[0]);
}

Value* step(Emitter& e, const Call& call) {
  return e.select(e.compare(Op::FOrdLessThan, call[1], call[0]), e.zero(call.type), e.like(call[0], 1));
}

Value* smoothStep(Emitter& e, const Call& call) {
  Value* ratio = divide(e, e.floatSubtract(call[2], call[0]), e.floatSubtract(call[1], call[0]));
  Value* t = e.invoke(cl::FClamp, {ratio, e.zero(call.type), e.like(ratio, 1)});
  return e.floatMultiply(e.floatMultiply(t, t), e.multiplyAdd(t, e.like(t, -2), e.like(t, 3)));
}

Value* sign(Emitter& e, const Call& call) {
  Value* x = call[0];
  Value* size = e.select(e.compareWith(Op::FOrdEqual, x, 0), e.zero(call.type), e.like(x, 1));
  return e.select(e.isNan(x), e.zero(call.type), e.invoke(cl::Copysign, {size, x}));
}

constexpr Builtin table[] = {
    {cl::Fabs, "fabs", "ff", asGlsl<GLSLstd450FAbs>},
    {cl::Copysign, "copysign", "fff", copySign},
    // Vulkan may flush a half denormal that it rounds to an integer, whatever the shader's mode.
    {cl::Ceil, "ceil", "ff", halfInFloat<asGlsl<GLSLstd450Ceil>>},
    {cl::Floor, "floor", "ff", halfInFloat<asGlsl<GLSLstd450Floor>>},
    {cl::Trunc, "trunc", "ff", truncate},
    {cl::Rint, "rint", "ff", roundToEven},
    {cl::Round, "round", "ff", halfInFloat<round>},
    {cl::Fract, "fract", "ffp", fraction},
    {cl::Modf, "modf", "ffp", splitAtPoint},
    {cl::Fdim, "fdim", "fff", positiveDifference},
    {cl::Fmax, "fmax", "fff", asGlsl<GLSLstd450NMax>},
    {cl::Fmin, "fmin", "fff", asGlsl<GLSLstd450NMin>},
    {cl::FMax_common, "fmax_common", "fff", asGlsl<GLSLstd450NMax>},
    {cl::FMin_common, "fmin_common", "fff", asGlsl<GLSLstd450NMin>},
    {cl::Maxmag, "maxmag", "fff", byMagnitude<Op::UGreaterThan, GLSLstd450NMax>},
    {cl::Minmag, "minmag", "fff", byMagnitude<Op::ULessThan, GLSLstd450NMin>},
    {cl::FClamp, "fclamp", "ffff", clamp},
    {cl::Nan, "nan", "fk", notANumber},
    {cl::Nextafter, "nextafter", "fff", nextAfter},
    {cl::Mad, "mad", "ffff", multiplyAdd},
    {cl::Degrees, "degrees", "ff", halfInFloat<degrees>},
    {cl::Radians, "radians", "ff", halfInFloat<radians>},
    {cl::Mix, "mix", "ffff", halfInFloat<mix>},
    {cl::Step, "step", "fff", step},
    {cl::Smoothstep, "smoothstep", "ffff", halfInFloat<smoothStep>},
    {cl::Sign, "sign", "ff", sign},
};

}  // namespace

std::span<const Builtin> commonBuiltins() { return table; }

}  // namespace scoria::translator::builtins
