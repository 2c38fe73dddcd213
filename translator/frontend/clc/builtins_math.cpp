#include "translator/frontend/clc/builtin_call.hpp"

namespace scoria::clc {
namespace {

using namespace OpenCLLIB;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

/// What a function stores through its last argument.
enum class Output : uint8_t { None, Float, Integer };

struct MathFunction {
  llvm::StringLiteral name;
  Entrypoints instruction;
  unsigned arguments;
  Output output = Output::None;
};

// clang-format off
constexpr MathFunction mathFunctions[] = {
    {"acos", Acos, 1}, {"acosh", Acosh, 1}, {"acospi", Acospi, 1}, {"asin", Asin, 1}, {"asinh", Asinh, 1},
    {"asinpi", Asinpi, 1}, {"atan", Atan, 1}, {"atanh", Atanh, 1}, {"atanpi", Atanpi, 1}, {"cbrt", Cbrt, 1},
    {"ceil", Ceil, 1}, {"cos", Cos, 1}, {"cosh", Cosh, 1}, {"cospi", Cospi, 1}, {"erfc", Erfc, 1},
    {"erf", Erf, 1}, {"exp", Exp, 1}, {"exp2", Exp2, 1}, {"exp10", Exp10, 1}, {"expm1", Expm1, 1},
    {"fabs", Fabs, 1}, {"floor", Floor, 1}, {"ilogb", Ilogb, 1}, {"lgamma", Lgamma, 1}, {"log", Log, 1},
    {"log2", Log2, 1}, {"log10", Log10, 1}, {"log1p", Log1p, 1}, {"logb", Logb, 1}, {"nan", Nan, 1},
    {"rint", Rint, 1}, {"round", Round, 1}, {"rsqrt", Rsqrt, 1}, {"sin", Sin, 1}, {"sinh", Sinh, 1},
    {"sinpi", Sinpi, 1}, {"sqrt", Sqrt, 1}, {"tan", Tan, 1}, {"tanh", Tanh, 1}, {"tanpi", Tanpi, 1},
    {"tgamma", Tgamma, 1}, {"trunc", Trunc, 1}, {"degrees", Degrees, 1}, {"radians", Radians, 1},
    {"sign", Sign, 1}, {"length", Length, 1}, {"normalize", Normalize, 1}, {"fast_length", Fast_length, 1},
    {"fast_normalize", Fast_normalize, 1}, {"half_cos", Half_cos, 1}, {"half_exp", Half_exp, 1},
    {"half_exp2", Half_exp2, 1}, {"half_exp10", Half_exp10, 1}, {"half_log", Half_log, 1},
    {"half_log2", Half_log2, 1}, {"half_log10", Half_log10, 1}, {"half_recip", Half_recip, 1},
    {"half_rsqrt", Half_rsqrt, 1}, {"half_sin", Half_sin, 1}, {"half_sqrt", Half_sqrt, 1},
    {"half_tan", Half_tan, 1}, {"native_cos", Native_cos, 1}, {"native_exp", Native_exp, 1},
    {"native_exp2", Native_exp2, 1}, {"native_exp10", Native_exp10, 1}, {"native_log", Native_log, 1},
    {"native_log2", Native_log2, 1}, {"native_log10", Native_log10, 1}, {"native_recip", Native_recip, 1},
    {"native_rsqrt", Native_rsqrt, 1}, {"native_sin", Native_sin, 1}, {"native_sqrt", Native_sqrt, 1},
    {"native_tan", Native_tan, 1}, {"atan2", Atan2, 2}, {"atan2pi", Atan2pi, 2}, {"copysign", Copysign, 2},
    {"fdim", Fdim, 2}, {"fmax", Fmax, 2}, {"fmin", Fmin, 2}, {"fmod", Fmod, 2}, {"hypot", Hypot, 2},
    {"ldexp", Ldexp, 2}, {"maxmag", Maxmag, 2}, {"minmag", Minmag, 2}, {"nextafter", Nextafter, 2},
    {"pow", Pow, 2}, {"pown", Pown, 2}, {"powr", Powr, 2}, {"remainder", Remainder, 2}, {"rootn", Rootn, 2},
    {"step", Step, 2}, {"cross", Cross, 2}, {"distance", Distance, 2}, {"fast_distance", Fast_distance, 2},
    {"shuffle", Shuffle, 2}, {"half_divide", Half_divide, 2}, {"half_powr", Half_powr, 2},
    {"native_divide", Native_divide, 2}, {"native_powr", Native_powr, 2}, {"fma", Fma, 3}, {"mad", Mad, 3},
    {"mix", Mix, 3}, {"smoothstep", Smoothstep, 3}, {"bitselect", Bitselect, 3}, {"select", Select, 3},
    {"shuffle2", Shuffle2, 3}, {"max", FMax_common, 2}, {"min", FMin_common, 2}, {"clamp", FClamp, 3},
    {"fract", Fract, 2, Output::Float}, {"modf", Modf, 2, Output::Float},
    {"sincos", Sincos, 2, Output::Float}, {"frexp", Frexp, 2, Output::Integer},
    {"lgamma_r", Lgamma_r, 2, Output::Integer}, {"remquo", Remquo, 3, Output::Integer}};
// clang-format on

struct IntegerFunction {
  llvm::StringLiteral name;
  unsigned arguments;
  Entrypoints whenSigned;
  Entrypoints whenUnsigned;
};

constexpr IntegerFunction integerFunctions[] = {
    {"abs_diff", 2, SAbs_diff, UAbs_diff},  {"hadd", 2, SHadd, UHadd},
    {"rhadd", 2, SRhadd, URhadd},           {"mad_hi", 3, SMad_hi, UMad_hi},
    {"mad_sat", 3, SMad_sat, UMad_sat},     {"mul_hi", 2, SMul_hi, UMul_hi},
    {"mad24", 3, SMad24, UMad24},           {"mul24", 2, SMul24, UMul24},
    {"upsample", 2, S_Upsample, U_Upsample}};

/// Functions that LLVM can fold and reason about.
struct IntegerIntrinsic {
  llvm::StringLiteral name;
  unsigned arguments;
  Intrinsic::ID whenSigned;
  Intrinsic::ID whenUnsigned = whenSigned;
};

constexpr IntegerIntrinsic integerIntrinsics[] = {{"min", 2, Intrinsic::smin, Intrinsic::umin},
                                                  {"max", 2, Intrinsic::smax, Intrinsic::umax},
                                                  {"add_sat", 2, Intrinsic::sadd_sat, Intrinsic::uadd_sat},
                                                  {"sub_sat", 2, Intrinsic::ssub_sat, Intrinsic::usub_sat},
                                                  {"popcount", 1, Intrinsic::ctpop},
                                                  {"bit_reverse", 1, Intrinsic::bitreverse}};

struct Comparison {
  llvm::StringLiteral name;
  llvm::CmpInst::Predicate predicate;
};

constexpr Comparison comparisons[] = {
    {"isequal", llvm::CmpInst::FCMP_OEQ},       {"isnotequal", llvm::CmpInst::FCMP_UNE},
    {"isgreater", llvm::CmpInst::FCMP_OGT},     {"isgreaterequal", llvm::CmpInst::FCMP_OGE},
    {"isless", llvm::CmpInst::FCMP_OLT},        {"islessequal", llvm::CmpInst::FCMP_OLE},
    {"islessgreater", llvm::CmpInst::FCMP_ONE}, {"isordered", llvm::CmpInst::FCMP_ORD},
    {"isunordered", llvm::CmpInst::FCMP_UNO}};

struct Classification {
  llvm::StringLiteral name;
  spv::Op op;
};

constexpr Classification classifications[] = {{"isfinite", spv::OpIsFinite},
                                              {"isinf", spv::OpIsInf},
                                              {"isnan", spv::OpIsNan},
                                              {"isnormal", spv::OpIsNormal},
                                              {"signbit", spv::OpSignBitSet}};

/// The arguments, with each scalar spread over the lanes of a vector result, as in max(float4, float).
llvm::SmallVector<Value*, 6> spreadArguments(const BuiltinCall& call) {
  llvm::SmallVector<Value*, 6> values(call.args);
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(call.result)) {
    for (Value*& value : values) {
      if (!value->getType()->isVectorTy() && !value->getType()->isPointerTy()) {
        value = call.b.CreateVectorSplat(vector->getNumElements(), value);
      }
    }
  }
  return values;
}

Value* integerDot(const BuiltinCall& call) {
  Builder& b = call.b;
  llvm::StringRef name = call.name;
  if (!name.consume_front("dot")) return nullptr;
  const bool accumulates = name.consume_front("_acc_sat");
  const bool packed = name.consume_front("_4x8packed_") && name.size() > 2;
  if ((!packed && !name.empty()) || call.args.size() != (accumulates ? 3 : 2)) return nullptr;
  // A second parameter like the first is mangled as a reference to it.
  const bool signs[] = {packed ? name[0] == 's' : call.isSigned,
                        packed ? name[1] == 's' : call.parameters.contains("S_") == call.isSigned};
  const auto widen = [&](size_t i) {
    Value* bytes = b.CreateBitCast(call.args[i], llvm::FixedVectorType::get(b.getInt8Ty(), 4));
    return b.CreateIntCast(bytes, llvm::FixedVectorType::get(b.getInt32Ty(), 4), signs[i]);
  };
  Value* sum = b.CreateAddReduce(b.CreateMul(widen(0), widen(1)));
  if (!accumulates) return sum;
  return b.CreateBinaryIntrinsic(signs[0] || signs[1] ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, sum,
                                 call.args[2]);
}

/// An offset or a count may be the whole width, by which LLVM does not shift.
Value* bitField(const BuiltinCall& call) {
  Builder& b = call.b;
  const bool inserts = call.is("bitfield_insert", 4);
  const bool extendsSign = call.is("bitfield_extract_signed", 3);
  if (!inserts && !extendsSign && !call.is("bitfield_extract_unsigned", 3)) return nullptr;
  const auto args = spreadArguments(call);
  Value* zero = llvm::Constant::getNullValue(call.result);
  Value* offset = b.CreateZExtOrTrunc(args[args.size() - 2], call.result);
  Value* count = b.CreateZExtOrTrunc(args.back(), call.result);
  Value* rest = b.CreateSub(llvm::ConstantInt::get(call.result, call.result->getScalarSizeInBits()), count);
  Value* empty = b.CreateIsNull(count);
  if (inserts) {
    Value* mask = b.CreateShl(b.CreateLShr(b.CreateNot(zero), rest), offset);
    Value* changes = b.CreateAnd(b.CreateXor(args[0], b.CreateShl(args[1], offset)), mask);
    return b.CreateSelect(empty, args[0], b.CreateXor(args[0], changes));
  }
  Value* top = b.CreateShl(args[0], b.CreateSub(rest, offset));
  return b.CreateSelect(empty, zero, extendsSign ? b.CreateAShr(top, rest) : b.CreateLShr(top, rest));
}

}  // namespace

Value* lowerMath(const BuiltinCall& call) {
  Builder& b = call.b;
  if (call.is("dot", 2)) {
    if (!call.type(0)->isVectorTy()) return b.CreateFMul(call.args[0], call.args[1]);
    return emit(b, {spv::OpDot, call.result, {call.args[0], call.args[1]}});
  }
  const MathFunction* function = findRow(mathFunctions, call.name);
  if (function == nullptr || function->arguments != call.args.size()) return nullptr;
  const auto args = spreadArguments(call);
  Operands operands(args.begin(), args.end());
  if (function->output == Output::None) return emitStd(b, function->instruction, call.result, operands);
  operands.back().pointee =
      function->output == Output::Float ? call.result : call.result->getWithNewType(b.getInt32Ty());
  return emitStd(b, function->instruction, call.result, operands, Effects::WritesPointee);
}

Value* lowerInteger(const BuiltinCall& call) {
  Builder& b = call.b;
  if (call.args.empty() || !call.type(0)->isIntOrIntVectorTy()) return nullptr;
  Value* x = call.args[0];
  if (const IntegerFunction* row = findRow(integerFunctions, call.name);
      row && row->arguments == call.args.size()) {
    return emitStd(b, call.isSigned ? row->whenSigned : row->whenUnsigned, call.result,
                   Operands(call.args.begin(), call.args.end()));
  }
  if (const IntegerIntrinsic* row = findRow(integerIntrinsics, call.name);
      row && row->arguments == call.args.size()) {
    return b.CreateIntrinsic(call.result, call.isSigned ? row->whenSigned : row->whenUnsigned,
                             spreadArguments(call));
  }
  if (call.is("clamp", 3)) {
    const auto args = spreadArguments(call);
    Value* raised = b.CreateBinaryIntrinsic(call.isSigned ? Intrinsic::smax : Intrinsic::umax, x, args[1]);
    return b.CreateBinaryIntrinsic(call.isSigned ? Intrinsic::smin : Intrinsic::umin, raised, args[2]);
  }
  if (call.is("abs", 1)) return call.isSigned ? b.CreateBinaryIntrinsic(Intrinsic::abs, x, b.getFalse()) : x;
  if (call.is("clz", 1)) return b.CreateBinaryIntrinsic(Intrinsic::ctlz, x, b.getFalse());
  if (call.is("ctz", 1)) return b.CreateBinaryIntrinsic(Intrinsic::cttz, x, b.getFalse());
  if (call.is("rotate", 2)) return b.CreateIntrinsic(call.result, Intrinsic::fshl, {x, x, call.args[1]});
  if (Value* field = bitField(call)) return field;
  return integerDot(call);
}

Value* lowerRelational(const BuiltinCall& call) {
  Builder& b = call.b;
  // True is 1 in a scalar and all ones in a lane.
  const auto asInteger = [&](Value* test) {
    return b.CreateIntCast(test, call.result, call.result->isVectorTy());
  };
  if (const Comparison* row = findRow(comparisons, call.name); row && call.args.size() == 2) {
    return asInteger(b.CreateFCmp(row->predicate, call.args[0], call.args[1]));
  }
  if (const Classification* row = findRow(classifications, call.name); row && call.args.size() == 1) {
    return asInteger(emit(b, {row->op, call.result->getWithNewType(b.getInt1Ty()), {call.args[0]}}));
  }
  if (!call.is("any", 1) && !call.is("all", 1)) return nullptr;
  Value* topBits = b.CreateIsNeg(call.args[0]);
  if (!topBits->getType()->isVectorTy()) return asInteger(topBits);
  return asInteger(emit(b, {call.name == "any" ? spv::OpAny : spv::OpAll, b.getInt1Ty(), {topBits}}));
}

}  // namespace scoria::clc
