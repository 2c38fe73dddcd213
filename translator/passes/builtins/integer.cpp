#include "translator/passes/builtins/instruction_set.hpp"

namespace scoria::translator::builtins {
namespace {

enum Sign : bool { Unsigned, Signed };

template <Sign S>
Value* minimum(Emitter& e, Value* x, Value* y) {
  return e.glsl(S == Signed ? GLSLstd450SMin : GLSLstd450UMin, {x, y});
}

template <Sign S>
Value* maximum(Emitter& e, Value* x, Value* y) {
  return e.glsl(S == Signed ? GLSLstd450SMax : GLSLstd450UMax, {x, y});
}

template <Sign S>
Value* halve(Emitter& e, Value* x) {
  return e.binaryWith(S == Signed ? Op::ShiftRightArithmetic : Op::ShiftRightLogical, x, 1);
}

/// The least or the greatest signed value, whichever has the sign of `direction`.
Value* signedLimit(Emitter& e, Value* direction) {
  return e.binaryWith(Op::BitwiseXor, e.signMask(direction), direction->type().laneMask() >> 1);
}

Value* identity(Emitter&, const Call& call) { return call[0]; }

template <Sign S>
Value* absoluteDifference(Emitter& e, const Call& call) {
  Value* greater = maximum<S>(e, call[0], call[1]);
  return e.subtract(greater, minimum<S>(e, call[0], call[1]));
}

Value* signedAddSaturated(Emitter& e, const Call& call) {
  Value* sum = e.add(call[0], call[1]);
  Value* overflows = e.isNegative(e.bitAnd(e.bitXor(sum, call[0]), e.bitXor(sum, call[1])));
  return e.select(overflows, signedLimit(e, call[0]), sum);
}

Value* signedSubtractSaturated(Emitter& e, const Call& call) {
  Value* difference = e.subtract(call[0], call[1]);
  Value* overflows = e.isNegative(e.bitAnd(e.bitXor(call[0], call[1]), e.bitXor(difference, call[0])));
  return e.select(overflows, signedLimit(e, call[0]), difference);
}

Value* unsignedAddSaturated(Emitter& e, const Call& call) {
  return e.add(minimum<Unsigned>(e, call[0], e.bitNot(call[1])), call[1]);
}

Value* unsignedSubtractSaturated(Emitter& e, const Call& call) {
  return e.subtract(maximum<Unsigned>(e, call[0], call[1]), call[1]);
}

template <Sign S>
Value* averageDown(Emitter& e, const Call& call) {
  return e.add(e.bitAnd(call[0], call[1]), halve<S>(e, e.bitXor(call[0], call[1])));
}

template <Sign S>
Value* averageUp(Emitter& e, const Call& call) {
  return e.subtract(e.bitOr(call[0], call[1]), halve<S>(e, e.bitXor(call[0], call[1])));
}

/// Not GLSL's clamp, which is undefined when the bounds cross.
template <Sign S>
Value* clamp(Emitter& e, const Call& call) {
  return minimum<S>(e, maximum<S>(e, call[0], call[1]), call[2]);
}

/// Vulkan finds bits in 32-bit words only, and gives -1 where there is none.
Value* leadingZeros(Emitter& e, Value* x) {
  const unsigned bits = x->type().bits;
  if (bits <= 32) {
    Value* top = e.glsl(GLSLstd450FindUMsb, {e.zeroResize(x, 32)});
    return e.subtract(e.constant(top->type(), bits - 1), top);
  }
  Value* high = e.zeroResize(e.shiftRight(x, 32), 32);
  Value* inLow = e.binaryWith(Op::IAdd, leadingZeros(e, e.zeroResize(x, 32)), 32);
  return e.select(e.compareWith(Op::IEqual, high, 0), inLow, leadingZeros(e, high));
}

Value* trailingZeros(Emitter& e, Value* x) {
  const unsigned bits = x->type().bits;
  Value* low = e.zeroResize(x, 32);
  Value* lowest = e.glsl(GLSLstd450FindILsb, {low});
  if (bits <= 32) return minimum<Unsigned>(e, lowest, e.constant(low->type(), bits));
  Value* inHigh = e.binaryWith(Op::IAdd, trailingZeros(e, e.zeroResize(e.shiftRight(x, 32), 32)), 32);
  return minimum<Unsigned>(e, lowest, inHigh);
}

template <Value* (*Count)(Emitter&, Value*)>
Value* countZeros(Emitter& e, const Call& call) {
  return e.zeroResize(Count(e, call[0]), call.type.bits);
}

Value* countOnes(Emitter& e, const Call& call) { return e.unary(Op::BitCount, call[0]); }

/// With a third argument, adds it.
template <Op Multiply>
Value* product(Emitter& e, const Call& call) {
  Value* result = e.binary(Multiply, call[0], call[1]);
  return call.arguments.size() == 3 ? e.add(result, call[2]) : result;
}

Value* unsignedMultiplyAddSaturated(Emitter& e, const Call& call) {
  Value* fits = e.compareWith(Op::IEqual, e.binary(Op::UMulHigh, call[0], call[1]), 0);
  Value* sum = e.invoke(cl::UAdd_sat, {e.multiply(call[0], call[1]), call[2]});
  return e.select(fits, sum, e.constant(call.type, ~uint64_t{0}));
}

Value* signedMultiplyAddSaturated(Emitter& e, const Call& call) {
  Value* low = product<Op::IMul>(e, call);
  Value* carry = e.select(e.unsignedLess(low, call[2]), e.constant(call.type, 1), e.zero(call.type));
  Value* high = e.add(e.add(e.binary(Op::SMulHigh, call[0], call[1]), e.signMask(call[2])), carry);
  return e.select(e.equal(high, e.signMask(low)), low, signedLimit(e, high));
}

Value* rotate(Emitter& e, const Call& call) {
  const uint64_t wrap = call.type.bits - 1U;
  Value* left = e.binary(Op::ShiftLeftLogical, call[0], e.mask(call[1], wrap));
  return e.bitOr(left, e.binary(Op::ShiftRightLogical, call[0], e.mask(e.unary(Op::SNegate, call[1]), wrap)));
}

Value* upsample(Emitter& e, const Call& call) {
  const unsigned bits = call.type.bits;
  return e.bitOr(e.shiftLeft(e.zeroResize(call[0], bits), bits / 2), e.zeroResize(call[1], bits));
}

constexpr Builtin table[] = {
    {cl::SAbs, "s_abs", "ii", asGlsl<GLSLstd450SAbs>},
    {cl::UAbs, "u_abs", "ii", identity},
    {cl::SAbs_diff, "s_abs_diff", "iii", absoluteDifference<Signed>},
    {cl::UAbs_diff, "u_abs_diff", "iii", absoluteDifference<Unsigned>},
    {cl::SAdd_sat, "s_add_sat", "iii", signedAddSaturated},
    {cl::UAdd_sat, "u_add_sat", "iii", unsignedAddSaturated},
    {cl::SSub_sat, "s_sub_sat", "iii", signedSubtractSaturated},
    {cl::USub_sat, "u_sub_sat", "iii", unsignedSubtractSaturated},
    {cl::SHadd, "s_hadd", "iii", averageDown<Signed>},
    {cl::UHadd, "u_hadd", "iii", averageDown<Unsigned>},
    {cl::SRhadd, "s_rhadd", "iii", averageUp<Signed>},
    {cl::URhadd, "u_rhadd", "iii", averageUp<Unsigned>},
    {cl::SClamp, "s_clamp", "iiii", clamp<Signed>},
    {cl::UClamp, "u_clamp", "iiii", clamp<Unsigned>},
    {cl::SMax, "s_max", "iii", asGlsl<GLSLstd450SMax>},
    {cl::UMax, "u_max", "iii", asGlsl<GLSLstd450UMax>},
    {cl::SMin, "s_min", "iii", asGlsl<GLSLstd450SMin>},
    {cl::UMin, "u_min", "iii", asGlsl<GLSLstd450UMin>},
    {cl::Clz, "clz", "ii", countZeros<leadingZeros>},
    {cl::Ctz, "ctz", "ii", countZeros<trailingZeros>},
    {cl::Popcount, "popcount", "ii", countOnes},
    {cl::SMul_hi, "s_mul_hi", "iii", product<Op::SMulHigh>},
    {cl::UMul_hi, "u_mul_hi", "iii", product<Op::UMulHigh>},
    {cl::SMad_hi, "s_mad_hi", "iiii", product<Op::SMulHigh>},
    {cl::UMad_hi, "u_mad_hi", "iiii", product<Op::UMulHigh>},
    {cl::SMul24, "s_mul24", "iii", product<Op::IMul>},
    {cl::UMul24, "u_mul24", "iii", product<Op::IMul>},
    {cl::SMad24, "s_mad24", "iiii", product<Op::IMul>},
    {cl::UMad24, "u_mad24", "iiii", product<Op::IMul>},
    {cl::SMad_sat, "s_mad_sat", "iiii", signedMultiplyAddSaturated},
    {cl::UMad_sat, "u_mad_sat", "iiii", unsignedMultiplyAddSaturated},
    {cl::Rotate, "rotate", "iii", rotate},
    {cl::S_Upsample, "s_upsample", "ihh", upsample},
    {cl::U_Upsample, "u_upsample", "ihh", upsample},
};

}  // namespace

std::span<const Builtin> integerBuiltins() { return table; }

}  // namespace scoria::translator::builtins
