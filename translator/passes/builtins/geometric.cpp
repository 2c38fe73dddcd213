#include "translator/passes/builtins/division.hpp"
#include "translator/passes/builtins/instruction_set.hpp"

namespace scoria::translator::builtins {
namespace {

Value* sumOfSquares(Emitter& e, Value* vector) {
  Value* sum = nullptr;
  for (Value* lane : e.lanes(vector)) {
    sum = sum == nullptr ? e.floatMultiply(lane, lane) : e.multiplyAdd(lane, lane, sum);
  }
  return sum;
}

Value* times(Emitter& e, Value* vector, Value* scalar) {
  return e.floatMultiply(vector, e.splat(scalar, vector->type().lanes));
}

/// Whether a sum of squares is finite, and so large that no square which counts has underflowed.
Value* isWellScaled(Emitter& e, Value* sum) {
  const FloatFormat format(sum->type().bits);
  const uint64_t least = format.powerOfTwo(format.bits == 64 ? -900 : -100);
  return e.compareWith(Op::ULessThan, e.binaryWith(Op::ISub, e.bitsOf(sum), least),
                       format.infinity() - least);
}

/// A power of two that brings a vector with an ill-scaled sum of squares into range, or its reciprocal.
Value* rescue(Emitter& e, Value* sum, bool reciprocal) {
  const FloatFormat format(sum->type().bits);
  const int exponent = (format.bits == 64 ? 600 : 90) * (reciprocal ? -1 : 1);
  return e.select(e.compare(Op::FOrdLessThan, sum, e.like(sum, 1)),
                  e.constant(sum->type(), format.powerOfTwo(exponent)),
                  e.constant(sum->type(), format.powerOfTwo(-exponent)));
}

Value* fastLength(Emitter& e, Value* vector) { return squareRoot(e, sumOfSquares(e, vector)); }

Value* length(Emitter& e, Value* vector) {
  if (!vector->type().isVector()) return e.absolute(vector);
  if (e.isRelaxed(vector->type())) return fastLength(e, vector);
  Value* sum = sumOfSquares(e, vector);
  return e.ifElse(
      isWellScaled(e, sum), [&] { return squareRoot(e, sum); },
      [&] {
        return e.floatMultiply(fastLength(e, times(e, vector, rescue(e, sum, false))), rescue(e, sum, true));
      });
}

Value* fastNormalize(Emitter& e, Value* vector) {
  Value* sum = sumOfSquares(e, vector);
  return e.select(e.compareWith(Op::FOrdEqual, sum, 0), vector,
                  times(e, vector, reciprocalSquareRoot(e, sum)));
}

Value* normalizeIllScaled(Emitter& e, Value* vector, Value* sum) {
  Value* factor = rescue(e, sum, false);
  Value* scaledSum = sumOfSquares(e, times(e, vector, factor));
  // Scaling up comes first and scaling down last, so that no small lane underflows on the way.
  Value* one = e.like(sum, 1);
  Value* direction = times(e, vector, e.glsl(GLSLstd450NMax, {factor, one}));
  direction = times(e, direction, reciprocalSquareRoot(e, scaledSum));
  direction = times(e, direction, e.glsl(GLSLstd450NMin, {factor, one}));
  // Beside an infinite lane, which counts as 1, the finite ones count as 0.
  Value* unit = e.invoke(cl::Copysign, {e.like(vector, 1), vector});
  Value* limit = fastNormalize(e, e.select(e.isInfinite(vector), unit, e.scale(vector, 0)));
  return e.select(e.bitOr(e.isInfinite(scaledSum), e.compareWith(Op::FOrdEqual, scaledSum, 0)), limit,
                  direction);
}

Value* normalize(Emitter& e, Value* vector) {
  if (e.isRelaxed(vector->type())) return fastNormalize(e, vector);
  Value* sum = sumOfSquares(e, vector);
  return e.ifElse(
      isWellScaled(e, sum), [&] { return times(e, vector, reciprocalSquareRoot(e, sum)); },
      [&] { return normalizeIllScaled(e, vector, sum); });
}

/// Of the one argument, or of the difference of the two.
template <Value* (*Measure)(Emitter&, Value*)>
Value* ofVector(Emitter& e, const Call& call) {
  return Measure(e, call.arguments.size() == 2 ? e.floatSubtract(call[0], call[1]) : call[0]);
}

Value* cross(Emitter& e, const Call& call) {
  call.require(call.type.lanes == 3 || call.type.lanes == 4);
  const std::vector<Value*> x = e.lanes(call[0]);
  const std::vector<Value*> y = e.lanes(call[1]);
  std::vector<Value*> result(call.type.lanes, e.zero(call.type.scalar()));
  for (unsigned lane = 0; lane < 3; ++lane) {
    const unsigned next = (lane + 1) % 3;
    const unsigned last = (lane + 2) % 3;
    // Not fused, so that the cross product of a vector with itself is exactly zero.
    Value* first = e.floatMultiply(x[next], y[last]);
    result[lane] = e.floatSubtract(first, e.floatMultiply(x[last], y[next]));
  }
  return e.construct(result);
}

constexpr Builtin table[] = {
    {cl::Cross, "cross", "fff", halfInFloat<cross>},
    {cl::Length, "length", "sf", halfInFloat<ofVector<length>>},
    {cl::Distance, "distance", "sff", halfInFloat<ofVector<length>>},
    {cl::Normalize, "normalize", "ff", halfInFloat<ofVector<normalize>>},
    {cl::Fast_length, "fast_length", "sf", halfInFloat<ofVector<fastLength>>},
    {cl::Fast_distance, "fast_distance", "sff", halfInFloat<ofVector<fastLength>>},
    {cl::Fast_normalize, "fast_normalize", "ff", halfInFloat<ofVector<fastNormalize>>},
};

}  // namespace

std::span<const Builtin> geometricBuiltins() { return table; }

}  // namespace scoria::translator::builtins
