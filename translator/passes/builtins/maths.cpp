// The maths functions: which come from the library, and when the hardware's own instruction will do.

#include <numbers>

#include "translator/passes/builtins/conversions.hpp"
#include "translator/passes/builtins/division.hpp"
#include "translator/passes/builtins/instruction_set.hpp"
#include "translator/passes/builtins/library_call.hpp"

namespace scoria::translator::builtins {
namespace {

Value* fromLibrary(Emitter& e, const Call& call) {
  return callLibrary(e, call.builtin.name, call.type, call.arguments);
}

constexpr Lower accurate = halfInFloat<fromLibrary>;

/// Under relaxed maths, `Quick` is within the function's bounds.
template <Lower Quick>
Value* accurateOr(Emitter& e, const Call& call) {
  return (e.isRelaxed(call.type) ? Quick : accurate)(e, call);
}

/// Vulkan allows its exponentials a fraction of an ulp more than relaxed maths does, and its logarithms may
/// take a denormal for neither zero nor what it is. Hardware whose exp2 passes the probe is trusted with
/// both.
template <Lower Quick>
Value* accurateOrTrusted(Emitter& e, const Call& call) {
  return (e.has(Feature::AccurateExp32) ? accurateOr<Quick> : accurate)(e, call);
}

/// The last argument points to a second result, which is an integer.
Value* withIntegerResult(Emitter& e, const Call& call) {
  const Call wide = widened(e, call);
  const Results results = callLibrary(e, call.builtin.name, wide.type, ir::i32.withLanes(call.type.lanes),
                                      std::span(wide.arguments).first(wide.arguments.size() - 1));
  e.store(call.arguments.back(), results.stored, ir::i32.bytes());
  return narrowed(e, results.returned, call.type);
}

Value* sineAndCosine(Emitter& e, const Call& call) {
  const Call wide = widened(e, call);
  const Results results = e.isRelaxed(call.type)
                              ? Results{e.invoke(cl::Sin, {call[0]}), e.invoke(cl::Cos, {call[0]})}
                              : callLibrary(e, call.builtin.name, wide.type, wide.type, {wide[0]});
  e.store(call[1], narrowed(e, results.stored, call.type), call.type.laneBytes());
  return narrowed(e, results.returned, call.type);
}

Value* fusedMultiplyAdd(Emitter& e, const Call& call) {
  if (call.type.bits == 16) {
    const Call wide = widened(e, call);
    return narrowed(e, callLibrary(e, "fma_of_halves", wide.type, wide.arguments), call.type);
  }
  if (e.fuses(call.type) || e.isRelaxed(call.type)) return e.multiplyAdd(call[0], call[1], call[2]);
  return callLibrary(e, e.origin == Origin::Library ? "almost_fma" : "fma", call.type, call.arguments);
}

Value* root(Emitter& e, const Call& call) { return squareRoot(e, call[0]); }
Value* reciprocalRoot(Emitter& e, const Call& call) { return reciprocalSquareRoot(e, call[0]); }

Value* nativeDivide(Emitter& e, const Call& call) { return e.nativeDivide(call[0], call[1]); }
Value* nativeReciprocal(Emitter& e, const Call& call) { return e.nativeDivide(e.like(call[0], 1), call[0]); }
Value* quotient(Emitter& e, const Call& call) { return divide(e, call[0], call[1]); }
Value* reciprocal(Emitter& e, const Call& call) { return divide(e, e.like(call[0], 1), call[0]); }

Value* nativeExp10(Emitter& e, const Call& call) {
  return e.glsl(GLSLstd450Exp2, {e.scale(call[0], std::numbers::ln10 / std::numbers::ln2)});
}

Value* nativeLog10(Emitter& e, const Call& call) {
  return e.scale(e.glsl(GLSLstd450Log2, {call[0]}), std::numbers::ln2 / std::numbers::ln10);
}

Value* nativePower(Emitter& e, const Call& call) {
  return e.glsl(GLSLstd450Exp2, {e.floatMultiply(call[1], e.glsl(GLSLstd450Log2, {call[0]}))});
}

Value* nativeTangent(Emitter& e, const Call& call) {
  Value* sine = e.glsl(GLSLstd450Sin, {call[0]});
  return e.nativeDivide(sine, e.glsl(GLSLstd450Cos, {call[0]}));
}

Value* relaxedPower(Emitter& e, const Call& call) {
  return callLibrary(e, "relaxed_pow", call.type, call.arguments);
}

/// Vulkan has these for float and half only.
template <Lower Hardware, cl::Entrypoints ForDouble>
Value* native(Emitter& e, const Call& call) {
  return (call.type.bits == 64 ? sameAs<ForDouble> : Hardware)(e, call);
}

constexpr Builtin table[] = {
    {cl::Acos, "acos", "ff", accurate},
    {cl::Acosh, "acosh", "ff", accurate},
    {cl::Acospi, "acospi", "ff", accurate},
    {cl::Asin, "asin", "ff", accurate},
    {cl::Asinh, "asinh", "ff", accurate},
    {cl::Asinpi, "asinpi", "ff", accurate},
    {cl::Atan, "atan", "ff", accurate},
    {cl::Atan2, "atan2", "fff", accurate},
    {cl::Atan2pi, "atan2pi", "fff", accurate},
    {cl::Atanh, "atanh", "ff", accurate},
    {cl::Atanpi, "atanpi", "ff", accurate},
    {cl::Cbrt, "cbrt", "ff", accurate},
    {cl::Cos, "cos", "ff", accurateOr<asGlsl<GLSLstd450Cos>>},
    {cl::Cosh, "cosh", "ff", accurate},
    {cl::Cospi, "cospi", "ff", accurate},
    {cl::Erf, "erf", "ff", accurate},
    {cl::Erfc, "erfc", "ff", accurate},
    {cl::Exp, "exp", "ff", accurateOrTrusted<asGlsl<GLSLstd450Exp>>},
    {cl::Exp2, "exp2", "ff", accurateOrTrusted<asGlsl<GLSLstd450Exp2>>},
    {cl::Exp10, "exp10", "ff", accurateOr<nativeExp10>},
    {cl::Expm1, "expm1", "ff", accurate},
    {cl::Fma, "fma", "ffff", fusedMultiplyAdd},
    {cl::Fmod, "fmod", "fff", accurate},
    {cl::Frexp, "frexp", "ffp", withIntegerResult},
    {cl::Hypot, "hypot", "fff", accurate},
    {cl::Ilogb, "ilogb", "nf", accurate},
    {cl::Ldexp, "ldexp", "ffn", accurate},
    {cl::Lgamma, "lgamma", "ff", accurate},
    {cl::Lgamma_r, "lgamma_r", "ffp", withIntegerResult},
    {cl::Log, "log", "ff", accurateOrTrusted<asGlsl<GLSLstd450Log>>},
    {cl::Log2, "log2", "ff", accurateOrTrusted<asGlsl<GLSLstd450Log2>>},
    {cl::Log10, "log10", "ff", accurateOrTrusted<nativeLog10>},
    {cl::Log1p, "log1p", "ff", accurate},
    {cl::Logb, "logb", "ff", accurate},
    {cl::Pow, "pow", "fff", accurateOr<relaxedPower>},
    {cl::Pown, "pown", "ffn", accurate},
    {cl::Powr, "powr", "fff", accurateOr<relaxedPower>},
    {cl::Remainder, "remainder", "fff", accurate},
    {cl::Remquo, "remquo", "fffp", withIntegerResult},
    {cl::Rootn, "rootn", "ffn", accurate},
    {cl::Rsqrt, "rsqrt", "ff", reciprocalRoot},
    {cl::Sin, "sin", "ff", accurateOr<asGlsl<GLSLstd450Sin>>},
    {cl::Sincos, "sincos", "ffp", sineAndCosine},
    {cl::Sinh, "sinh", "ff", accurate},
    {cl::Sinpi, "sinpi", "ff", accurate},
    {cl::Sqrt, "sqrt", "ff", root},
    {cl::Tan, "tan", "ff", accurateOr<nativeTangent>},
    {cl::Tanh, "tanh", "ff", accurate},
    {cl::Tanpi, "tanpi", "ff", accurate},
    {cl::Tgamma, "tgamma", "ff", accurate},

    // These have loose bounds, but wide domains and special values, on which the hardware promises nothing.
    {cl::Half_cos, "half_cos", "ff", sameAs<cl::Cos>},
    {cl::Half_divide, "half_divide", "fff", quotient},
    {cl::Half_exp, "half_exp", "ff", sameAs<cl::Exp>},
    {cl::Half_exp2, "half_exp2", "ff", sameAs<cl::Exp2>},
    {cl::Half_exp10, "half_exp10", "ff", sameAs<cl::Exp10>},
    {cl::Half_log, "half_log", "ff", sameAs<cl::Log>},
    {cl::Half_log2, "half_log2", "ff", sameAs<cl::Log2>},
    {cl::Half_log10, "half_log10", "ff", sameAs<cl::Log10>},
    {cl::Half_powr, "half_powr", "fff", sameAs<cl::Powr>},
    {cl::Half_recip, "half_recip", "ff", reciprocal},
    {cl::Half_rsqrt, "half_rsqrt", "ff", reciprocalRoot},
    {cl::Half_sin, "half_sin", "ff", sameAs<cl::Sin>},
    {cl::Half_sqrt, "half_sqrt", "ff", root},
    {cl::Half_tan, "half_tan", "ff", sameAs<cl::Tan>},

    {cl::Native_cos, "native_cos", "ff", native<asGlsl<GLSLstd450Cos>, cl::Cos>},
    {cl::Native_divide, "native_divide", "fff", nativeDivide},
    {cl::Native_exp, "native_exp", "ff", native<asGlsl<GLSLstd450Exp>, cl::Exp>},
    {cl::Native_exp2, "native_exp2", "ff", native<asGlsl<GLSLstd450Exp2>, cl::Exp2>},
    {cl::Native_exp10, "native_exp10", "ff", native<nativeExp10, cl::Exp10>},
    {cl::Native_log, "native_log", "ff", native<asGlsl<GLSLstd450Log>, cl::Log>},
    {cl::Native_log2, "native_log2", "ff", native<asGlsl<GLSLstd450Log2>, cl::Log2>},
    {cl::Native_log10, "native_log10", "ff", native<nativeLog10, cl::Log10>},
    {cl::Native_powr, "native_powr", "fff", native<nativePower, cl::Powr>},
    {cl::Native_recip, "native_recip", "ff", nativeReciprocal},
    {cl::Native_rsqrt, "native_rsqrt", "ff", asGlsl<GLSLstd450InverseSqrt>},
    {cl::Native_sin, "native_sin", "ff", native<asGlsl<GLSLstd450Sin>, cl::Sin>},
    {cl::Native_sqrt, "native_sqrt", "ff", asGlsl<GLSLstd450Sqrt>},
    {cl::Native_tan, "native_tan", "ff", native<nativeTangent, cl::Tan>},
};

}  // namespace

std::span<const Builtin> mathsBuiltins() { return table; }

}  // namespace scoria::translator::builtins
