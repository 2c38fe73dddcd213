#include "translator/frontend/clc/opcodes.hpp"

#include "translator/frontend/clc/error.hpp"

namespace scoria::clc {

using namespace spv;

Op arithmeticOp(const llvm::Instruction& instruction) {
  using I = llvm::Instruction;
  const bool logical = instruction.getType()->isIntOrIntVectorTy(1);
  switch (instruction.getOpcode()) {
    case I::Add: return OpIAdd;
    case I::Sub: return OpISub;
    case I::Mul: return OpIMul;
    case I::UDiv: return OpUDiv;
    case I::SDiv: return OpSDiv;
    case I::URem: return OpUMod;
    case I::SRem: return OpSRem;
    case I::Shl: return OpShiftLeftLogical;
    case I::LShr: return OpShiftRightLogical;
    case I::AShr: return OpShiftRightArithmetic;
    case I::And: return logical ? OpLogicalAnd : OpBitwiseAnd;
    case I::Or: return logical ? OpLogicalOr : OpBitwiseOr;
    case I::Xor: return logical ? OpLogicalNotEqual : OpBitwiseXor;
    case I::FNeg: return OpFNegate;
    case I::FAdd: return OpFAdd;
    case I::FSub: return OpFSub;
    case I::FMul: return OpFMul;
    case I::FDiv: return OpFDiv;
    case I::FRem: return OpFRem;
    case I::Trunc:
    case I::ZExt: return OpUConvert;
    case I::SExt: return OpSConvert;
    case I::FPTrunc:
    case I::FPExt: return OpFConvert;
    case I::FPToUI: return OpConvertFToU;
    case I::FPToSI: return OpConvertFToS;
    case I::UIToFP: return OpConvertUToF;
    case I::SIToFP: return OpConvertSToF;
    case I::PtrToAddr:
    case I::PtrToInt: return OpConvertPtrToU;
    case I::IntToPtr: return OpConvertUToPtr;
    case I::BitCast: return OpBitcast;
    case I::IndirectBr: throw Error("a computed goto is not supported");
    default:
      throw Error(std::string("the LLVM instruction '") + instruction.getOpcodeName() + "' is not supported");
  }
}

Op comparisonOp(const llvm::CmpInst& comparison) {
  // Both are in the order of LLVM's predicates.
  constexpr Op floats[] = {OpFOrdEqual,
                           OpFOrdGreaterThan,
                           OpFOrdGreaterThanEqual,
                           OpFOrdLessThan,
                           OpFOrdLessThanEqual,
                           OpFOrdNotEqual,
                           OpOrdered,
                           OpUnordered,
                           OpFUnordEqual,
                           OpFUnordGreaterThan,
                           OpFUnordGreaterThanEqual,
                           OpFUnordLessThan,
                           OpFUnordLessThanEqual,
                           OpFUnordNotEqual};
  constexpr Op integers[] = {OpIEqual,    OpINotEqual,      OpUGreaterThan, OpUGreaterThanEqual,
                             OpULessThan, OpULessThanEqual, OpSGreaterThan, OpSGreaterThanEqual,
                             OpSLessThan, OpSLessThanEqual};
  const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
  if (comparison.isFPPredicate()) return floats[predicate - llvm::CmpInst::FCMP_OEQ];
  const llvm::Type* type = comparison.getOperand(0)->getType();
  const bool equal = predicate == llvm::CmpInst::ICMP_EQ;
  if (type->isIntOrIntVectorTy(1)) return equal ? OpLogicalEqual : OpLogicalNotEqual;
  if (type->isPointerTy() && comparison.isEquality()) return equal ? OpPtrEqual : OpPtrNotEqual;
  return integers[predicate - llvm::CmpInst::ICMP_EQ];
}

uint32_t fastMathMask(llvm::FastMathFlags flags) {
  uint32_t mask = 0;
  if (flags.noNaNs()) mask |= FPFastMathModeNotNaNMask;
  if (flags.noInfs()) mask |= FPFastMathModeNotInfMask;
  if (flags.noSignedZeros()) mask |= FPFastMathModeNSZMask;
  if (flags.allowReciprocal()) mask |= FPFastMathModeAllowRecipMask;
  if (flags.isFast()) mask |= FPFastMathModeFastMask;
  return mask;
}

}  // namespace scoria::clc
