#include "translator/passes/builtins/division.hpp"

#include <cmath>

#include "translator/passes/builtins/conversions.hpp"
#include "translator/passes/builtins/library_call.hpp"

namespace scoria::translator::builtins {
namespace {

/// Beyond it, a reciprocal is denormal, and Vulkan promises nothing of a quotient.
constexpr double greatestDivisor = 0x1p126;

bool isKnownAtMost(const Value* x, double bound) {
  const auto* known = x->as<ir::Constant>();
  for (unsigned lane = 0; known != nullptr && lane < x->type().lanes; ++lane) {
    if (std::abs(known->floatValue(lane)) > bound) return false;
  }
  return known != nullptr;
}

bool hardwareIsExact(const Emitter& e, Type type) {
  return e.has(type.bits == 64 ? Feature::ExactDivide64 : Feature::ExactDivide32);
}

bool mustBeExact(const Emitter& e, Type type) {
  return type.bits == 64 || (e.translation.options.correctlyRoundedDivideSqrt && e.origin != Origin::Library);
}

bool hardwareRootsWillDo(const Emitter& e, Type type) {
  return e.isRelaxed(type) || (type.bits == 32 && e.has(Feature::AccurateRoots32));
}

}  // namespace

Value* divide(Emitter& e, Value* x, Value* y) {
  const Type type = x->type();
  if (type.bits == 16) {
    Value* dividend = convertFloat(e, x, 32);
    return convertFloat(e, e.nativeDivide(dividend, convertFloat(e, y, 32)), 16);
  }
  if (hardwareIsExact(e, type)) return e.nativeDivide(x, y);
  if (mustBeExact(e, type)) return callLibrary(e, "exact_divide", type, {x, y});
  if (e.has(Feature::AccurateDivide32)) return e.nativeDivide(x, y);
  // With a dividend of at most 1, the quotient by a greater divisor is denormal too, and may be flushed.
  if (e.isRelaxed(type) || isKnownAtMost(y, greatestDivisor) || isKnownAtMost(x, 1))
    return e.nativeDivide(x, y);
  Value* isHuge = e.compare(Op::FOrdGreaterThan, e.absolute(y), e.like(y, greatestDivisor));
  Value* factor = e.select(isHuge, e.like(y, 0.25), e.like(y, 1));
  return e.nativeDivide(e.floatMultiply(x, factor), e.floatMultiply(y, factor));
}

Value* squareRoot(Emitter& e, Value* x) {
  const Type type = x->type();
  if (type.bits == 16) return convertFloat(e, squareRoot(e, convertFloat(e, x, 32)), 16);
  const bool exact = mustBeExact(e, type);
  if (hardwareIsExact(e, type) || (!exact && hardwareRootsWillDo(e, type)))
    return e.glsl(GLSLstd450Sqrt, {x});
  return callLibrary(e, exact ? "exact_sqrt" : "sqrt", type, {x});
}

Value* reciprocalSquareRoot(Emitter& e, Value* x) {
  const Type type = x->type();
  if (type.bits == 16) return convertFloat(e, reciprocalSquareRoot(e, convertFloat(e, x, 32)), 16);
  return hardwareRootsWillDo(e, type) ? e.glsl(GLSLstd450InverseSqrt, {x})
                                      : callLibrary(e, "rsqrt", type, {x});
}

}  // namespace scoria::translator::builtins
