#include "translator/frontend/clc/builtin_call.hpp"

namespace scoria::clc {
namespace {

using llvm::StringRef;
using llvm::Value;

std::optional<spv::FPRoundingMode> takeRounding(StringRef& name) {
  if (name.consume_back("_rte")) return spv::FPRoundingModeRTE;
  if (name.consume_back("_rtz")) return spv::FPRoundingModeRTZ;
  if (name.consume_back("_rtp")) return spv::FPRoundingModeRTP;
  if (name.consume_back("_rtn")) return spv::FPRoundingModeRTN;
  return std::nullopt;
}

StringRef withoutLanes(StringRef name) { return name.rtrim("0123456789"); }

/// Clamps an integer to the values that `bits` bits can hold.
Value* saturate(Builder& b, Value* x, bool fromSigned, unsigned bits, bool toSigned) {
  const unsigned width = x->getType()->getScalarSizeInBits();
  const auto bound = [&](llvm::Intrinsic::ID clamp, const llvm::APInt& limit) {
    x = b.CreateBinaryIntrinsic(clamp, x, llvm::ConstantInt::get(x->getType(), limit));
  };
  if (fromSigned && !toSigned) bound(llvm::Intrinsic::smax, llvm::APInt::getZero(width));
  if (fromSigned && toSigned && bits < width)
    bound(llvm::Intrinsic::smax, llvm::APInt::getBitsSetFrom(width, bits - 1));
  if (bits - toSigned < width - fromSigned) {
    bound(fromSigned ? llvm::Intrinsic::smin : llvm::Intrinsic::umin,
          llvm::APInt::getLowBitsSet(width, bits - toSigned));
  }
  return x;
}

Value* plainAccess(const BuiltinCall& call, bool stores) {
  Builder& b = call.b;
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(stores ? call.type(0) : call.result);
  if (vector == nullptr) return nullptr;
  Value* index = b.CreateMul(call.args[stores], b.getInt64(vector->getNumElements()));
  Value* address = b.CreateInBoundsGEP(vector->getElementType(), call.args.back(), index);
  const llvm::Align alignment(vector->getScalarSizeInBits() / 8);
  if (stores) return b.CreateAlignedStore(call.args[0], address, alignment);
  return b.CreateAlignedLoad(vector, address, alignment);
}

Value* loadHalves(const BuiltinCall& call, bool aligned) {
  Operands operands = {call.args[0], {call.args[1], call.b.getHalfTy()}};
  OpenCLLIB::Entrypoints instruction = OpenCLLIB::Vload_half;
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(call.result)) {
    operands.push_back(literal(vector->getNumElements()));
    instruction = aligned ? OpenCLLIB::Vloada_halfn : OpenCLLIB::Vload_halfn;
  }
  return emitStd(call.b, instruction, call.result, operands, Effects::ReadsPointee);
}

Value* storeHalves(const BuiltinCall& call, bool aligned, std::optional<spv::FPRoundingMode> rounding) {
  using namespace OpenCLLIB;
  Operands operands = {call.args[0], call.args[1], {call.args[2], call.b.getHalfTy()}};
  if (rounding) operands.push_back(literal(*rounding));
  const Entrypoints instruction = !call.type(0)->isVectorTy() ? (rounding ? Vstore_half_r : Vstore_half)
                                  : aligned                   ? (rounding ? Vstorea_halfn_r : Vstorea_halfn)
                                                              : (rounding ? Vstore_halfn_r : Vstore_halfn);
  return emitStd(call.b, instruction, call.result, operands, Effects::WritesPointee);
}

}  // namespace

Value* lowerConversion(const BuiltinCall& call) {
  static constexpr llvm::StringLiteral types[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                                  "long", "ulong", "half",  "float",  "double"};
  Builder& b = call.b;
  StringRef name = call.name;
  if (!name.consume_front("convert_") || call.args.size() != 1) return nullptr;
  std::optional<spv::FPRoundingMode> rounding = takeRounding(name);
  const bool saturated = name.consume_back("_sat");
  if (!llvm::is_contained(types, withoutLanes(name))) return nullptr;

  Value* x = call.args[0];
  const bool toSigned = !name.starts_with("u");
  const bool fromFloat = call.type(0)->isFPOrFPVectorTy();
  const bool toFloat = call.result->isFPOrFPVectorTy();
  const unsigned bits = call.result->getScalarSizeInBits();
  if (!fromFloat && !toFloat) {
    return b.CreateIntCast(saturated ? saturate(b, x, call.isSigned, bits, toSigned) : x, call.result,
                           call.isSigned);
  }
  const bool widens = fromFloat && toFloat && bits >= call.type(0)->getScalarSizeInBits();
  if (widens || rounding == (toFloat ? spv::FPRoundingModeRTE : spv::FPRoundingModeRTZ)) rounding.reset();
  if (!rounding && !saturated) {
    return b.CreateCast(llvm::CastInst::getCastOpcode(x, call.isSigned, call.result, toSigned), x,
                        call.result);
  }
  const spv::Op op = !toFloat    ? (toSigned ? spv::OpConvertFToS : spv::OpConvertFToU)
                     : fromFloat ? spv::OpFConvert
                                 : (call.isSigned ? spv::OpConvertSToF : spv::OpConvertUToF);
  return emit(
      b, {.op = op, .result = call.result, .operands = {x}, .saturated = saturated, .rounding = rounding});
}

Value* lowerVectorAccess(const BuiltinCall& call) {
  StringRef name = call.name;
  const bool stores = name.consume_front("vstore");
  if (!stores && !name.consume_front("vload")) return nullptr;
  if (call.args.size() != (stores ? 3 : 2) || !call.args.back()->getType()->isPointerTy()) return nullptr;
  const std::optional<spv::FPRoundingMode> rounding = takeRounding(name);
  name = withoutLanes(name);
  if (name.empty()) return plainAccess(call, stores);
  const bool aligned = name.consume_front("a");
  if (name != "_half") return nullptr;
  return stores ? storeHalves(call, aligned, rounding) : loadHalves(call, aligned);
}

}  // namespace scoria::clc
