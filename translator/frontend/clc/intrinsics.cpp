#include "translator/frontend/clc/intrinsics.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "translator/frontend/clc/error.hpp"
#include "translator/frontend/clc/legalize.hpp"
#include "translator/frontend/clc/operation.hpp"

namespace scoria::clc {
namespace {

using llvm::APInt;
using llvm::ConstantInt;
using llvm::IntrinsicInst;
using llvm::Type;
using llvm::Value;
namespace id = llvm::Intrinsic;

constexpr auto stdInstructions = [] {
  using namespace OpenCLLIB;
  // clang-format off
  return std::to_array<std::pair<id::ID, Entrypoints>>({
      {id::fmuladd, Mad}, {id::fma, Fma}, {id::fabs, Fabs}, {id::copysign, Copysign}, {id::sqrt, Sqrt},
      {id::minnum, Fmin}, {id::maxnum, Fmax}, {id::minimumnum, Fmin}, {id::maximumnum, Fmax},
      {id::floor, Floor}, {id::ceil, Ceil}, {id::trunc, Trunc}, {id::round, Round}, {id::rint, Rint},
      {id::nearbyint, Rint}, {id::roundeven, Rint}, {id::ldexp, Ldexp}, {id::pow, Pow},
      {id::exp, Exp}, {id::exp2, Exp2}, {id::exp10, Exp10}, {id::log, Log}, {id::log2, Log2}, {id::log10, Log10},
      {id::sin, Sin}, {id::cos, Cos}, {id::tan, Tan}, {id::asin, Asin}, {id::acos, Acos}, {id::atan, Atan},
      {id::atan2, Atan2}, {id::sinh, Sinh}, {id::cosh, Cosh}, {id::tanh, Tanh},
      {id::smin, SMin}, {id::smax, SMax}, {id::umin, UMin}, {id::umax, UMax}, {id::abs, SAbs},
      {id::sadd_sat, SAdd_sat}, {id::uadd_sat, UAdd_sat}, {id::ssub_sat, SSub_sat}, {id::usub_sat, USub_sat},
      {id::ctpop, Popcount}, {id::ctlz, Clz}, {id::cttz, Ctz}});
  // clang-format on
}();

unsigned widthOf(const Value* value) { return value->getType()->getScalarSizeInBits(); }

Value* constantLike(const Value* value, uint64_t number) {
  return ConstantInt::get(value->getType(), number);
}

Value* pair(Builder& b, Type* type, Value* first, Value* second) {
  return b.CreateInsertValue(b.CreateInsertValue(llvm::PoisonValue::get(type), first, 0), second, 1);
}

/// The wrapped result, and whether it differs from the true one.
std::pair<Value*, Value*> checkedArithmetic(Builder& b, const llvm::BinaryOpIntrinsic& call) {
  Value* x = call.getLHS();
  Value* y = call.getRHS();
  Value* result = b.CreateBinOp(call.getBinaryOp(), x, y);
  if (call.getBinaryOp() == llvm::Instruction::Mul) {
    Type* wide = x->getType()->getWithNewBitWidth(2 * widthOf(x));
    const auto widen = [&](Value* value) { return b.CreateIntCast(value, wide, call.isSigned()); };
    return {result, b.CreateICmpNE(b.CreateMul(widen(x), widen(y)), widen(result))};
  }
  const bool adds = call.getBinaryOp() == llvm::Instruction::Add;
  if (!call.isSigned()) return {result, adds ? b.CreateICmpULT(result, x) : b.CreateICmpULT(x, y)};
  return {result,
          b.CreateXor(b.CreateIsNeg(y), adds ? b.CreateICmpSLT(result, x) : b.CreateICmpSGT(result, x))};
}

Value* saturating(Builder& b, const llvm::SaturatingInst& call) {
  const auto [result, overflows] = checkedArithmetic(b, call);
  const unsigned width = widthOf(result);
  const APInt unsignedLimit =
      call.getBinaryOp() == llvm::Instruction::Add ? APInt::getAllOnes(width) : APInt::getZero(width);
  Value* limit = call.isSigned() ? b.CreateXor(b.CreateAShr(result, width - 1), APInt::getSignMask(width))
                                 : ConstantInt::get(result->getType(), unsignedLimit);
  return b.CreateSelect(overflows, limit, result);
}

Value* funnelShift(Builder& b, bool left, Value* high, Value* low, Value* count) {
  const unsigned width = widthOf(high);
  if (width == 1) return left ? high : low;
  if (high == low && isLegal(high->getType())) {
    return emitStd(b, OpenCLLIB::Rotate, high->getType(), {high, left ? count : b.CreateNeg(count)});
  }
  count = llvm::isPowerOf2_32(width) ? b.CreateAnd(count, width - 1)
                                     : b.CreateURem(count, constantLike(count, width));
  // The other half moves in two steps, since neither may be the whole width.
  Value* rest = b.CreateSub(constantLike(count, width - 1), count);
  return left ? b.CreateOr(b.CreateShl(high, count), b.CreateLShr(b.CreateLShr(low, 1), rest))
              : b.CreateOr(b.CreateShl(b.CreateShl(high, 1), rest), b.CreateLShr(low, count));
}

/// Reverses the order of groups of `unit` bits, by swapping ever smaller halves.
Value* reverse(Builder& b, Value* value, unsigned unit) {
  if (unit == 1 && widthOf(value) == 32 && isLegal(value->getType())) {
    return emit(
        b, {spv::OpBitReverse, value->getType(), {value}, Effects::None, spv::CapabilityBitInstructions});
  }
  const unsigned width = llvm::PowerOf2Ceil(widthOf(value));
  Value* x = b.CreateZExt(value, value->getType()->getWithNewBitWidth(width));
  for (unsigned half = width / 2; half >= unit; half /= 2) {
    Value* mask =
        ConstantInt::get(x->getType(), APInt::getSplat(width, APInt::getLowBitsSet(2 * half, half)));
    x = b.CreateOr(b.CreateShl(b.CreateAnd(x, mask), half), b.CreateAnd(b.CreateLShr(x, half), mask));
  }
  return b.CreateTrunc(b.CreateLShr(x, width - widthOf(value)), value->getType());
}

/// Counts the bits of an illegal integer a word at a time, ending at the word where a count of zeros starts.
Value* countBits(Builder& b, id::ID kind, Value* x) {
  const unsigned width = widthOf(x);
  const unsigned words = llvm::divideCeil(width, 32);
  Type* wordType = x->getType()->getWithNewBitWidth(32);
  Value* count = ConstantInt::get(wordType, kind == id::ctpop ? 0 : width);
  for (unsigned step = 0; step < words; ++step) {
    const unsigned offset = 32 * (kind == id::cttz ? words - 1 - step : step);
    Value* word = b.CreateZExtOrTrunc(b.CreateLShr(x, offset), wordType);
    if (kind == id::ctpop) {
      count = b.CreateAdd(count, b.CreateUnaryIntrinsic(kind, word));
    } else {
      const uint32_t before = kind == id::cttz ? offset : width - offset - 32;
      Value* zeros =
          b.CreateAdd(b.CreateBinaryIntrinsic(kind, word, b.getFalse()), constantLike(word, before));
      count = b.CreateSelect(b.CreateIsNull(word), count, zeros);
    }
  }
  return b.CreateZExtOrTrunc(count, x->getType());
}

/// Each class is a range of bit patterns.
Value* isOfClass(Builder& b, Value* x, unsigned classes) {
  const llvm::fltSemantics& format = x->getType()->getScalarType()->getFltSemantics();
  const APInt sign = APInt::getSignMask(widthOf(x));
  const APInt zero = APInt::getZero(widthOf(x));
  const APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt infinity = llvm::APFloat::getInf(format).bitcastToAPInt();
  const APInt quiet = llvm::APFloat::getQNaN(format).bitcastToAPInt();
  const struct {
    llvm::FPClassTest positive, negative;
    APInt first, end;
  } ranges[] = {{llvm::fcPosZero, llvm::fcNegZero, zero, zero + 1},
                {llvm::fcPosSubnormal, llvm::fcNegSubnormal, zero + 1, normal},
                {llvm::fcPosNormal, llvm::fcNegNormal, normal, infinity},
                {llvm::fcPosInf, llvm::fcNegInf, infinity, infinity + 1},
                {llvm::fcSNan, llvm::fcSNan, infinity + 1, quiet},
                {llvm::fcQNan, llvm::fcQNan, quiet, sign}};
  Type* type = x->getType()->getWithNewType(b.getIntNTy(widthOf(x)));
  Value* bits = b.CreateBitCast(x, type);
  Value* magnitude = b.CreateAnd(bits, ConstantInt::get(type, ~sign));
  Value* result = ConstantInt::getFalse(type->getWithNewBitWidth(1));
  for (const auto& range : ranges) {
    const bool positive = (classes & range.positive) != 0;
    const bool negative = (classes & range.negative) != 0;
    if (!positive && !negative) continue;
    Value* first = ConstantInt::get(type, positive ? range.first : range.first | sign);
    Value* offset = b.CreateSub(positive && negative ? magnitude : bits, first);
    result = b.CreateOr(b.CreateICmpULT(offset, ConstantInt::get(type, range.end - range.first)), result);
  }
  return result;
}

/// Unlike fmin and fmax, these keep a NaN and tell the zeros apart.
Value* strictExtreme(Builder& b, bool least, Value* x, Value* y) {
  Value* xIsNegative =
      b.CreateIsNeg(b.CreateBitCast(x, x->getType()->getWithNewType(b.getIntNTy(widthOf(x)))));
  Value* xIsLess = b.CreateSelect(b.CreateFCmpOEQ(x, y), xIsNegative, b.CreateFCmpOLT(x, y));
  Value* chosen = b.CreateSelect(xIsLess, least ? x : y, least ? y : x);
  return b.CreateSelect(b.CreateFCmpUNO(x, y), llvm::ConstantFP::getQNaN(x->getType()), chosen);
}

/// For an intrinsic whose second result OpenCL.std stores through a pointer.
Value* withOutput(Builder& b, const IntrinsicInst& call, OpenCLLIB::Entrypoints instruction) {
  Value* x = call.getArgOperand(0);
  Type* outputType = call.getType()->getStructElementType(1);
  Value* output = b.CreateAlloca(outputType);
  Value* result = emitStd(b, instruction, x->getType(), {x, {output, outputType}}, Effects::WritesPointee);
  return pair(b, call.getType(), result, b.CreateLoad(outputType, output));
}

Value* reduce(Builder& b, const IntrinsicInst& call) {
  Value* vector = call.getArgOperand(call.arg_size() - 1);
  const id::ID extreme = call.getIntrinsicID();
  const auto opcode =
      static_cast<llvm::Instruction::BinaryOps>(llvm::getArithmeticReductionInstruction(extreme));
  Value* total = call.arg_size() == 2 ? call.getArgOperand(0) : nullptr;
  for (unsigned i = 0; i < llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); ++i) {
    Value* lane = b.CreateExtractElement(vector, i);
    total = total == nullptr ? lane
            : llvm::Instruction::isBinaryOp(opcode)
                ? b.CreateBinOp(opcode, total, lane)
                : b.CreateBinaryIntrinsic(llvm::getMinMaxReductionIntrinsicOp(extreme), total, lane);
  }
  return total;
}

/// Stores as wide as the elements of the object, where that is known, so that its accesses agree.
Value* fill(Builder& b, llvm::MemSetInst& call) {
  constexpr uint64_t mostStores = 32;
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(call.getDest()));
  Type* element = variable != nullptr ? variable->getAllocatedType() : b.getInt32Ty();
  while (element->isArrayTy()) element = element->getArrayElementType();
  if (!isLegal(element) || element->getScalarSizeInBits() < 8) element = b.getInt32Ty();
  const auto* size = llvm::dyn_cast<ConstantInt>(call.getLength());
  const llvm::Align unit =
      std::min(llvm::Align(element->getScalarSizeInBits() / 8),
               llvm::commonAlignment(call.getDestAlign().valueOrOne(), size ? size->getZExtValue() : 1));
  Type* word = b.getIntNTy(unit.value() * 8);
  Value* pattern = b.CreateMul(b.CreateZExt(call.getValue(), word),
                               b.getInt(APInt::getSplat(unit.value() * 8, APInt(8, 1))));
  if (element->getScalarSizeInBits() == unit.value() * 8)
    pattern = b.CreateBitCast(pattern, element->getScalarType());
  const auto store = [&](Value* index) {
    b.CreateAlignedStore(pattern, b.CreateInBoundsGEP(word, call.getDest(), index), unit, call.isVolatile());
  };
  if (size != nullptr && size->getZExtValue() <= mostStores * unit.value()) {
    for (uint64_t i = 0; i < size->getZExtValue() / unit.value(); ++i) store(b.getInt64(i));
    return pattern;
  }
  Value* count = b.CreateLShr(call.getLength(), llvm::Log2(unit));
  llvm::Instruction* start = &call;
  if (size == nullptr)
    start = llvm::SplitBlockAndInsertIfThen(b.CreateIsNotNull(count), call.getIterator(), false);
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, start->getIterator());
  b.SetInsertPoint(body);
  store(index);
  return pattern;
}

/// A shader cannot stop a launch, so a trap leaves its function.
Value* trap(Builder& b, IntrinsicInst& call) {
  if (auto* end = llvm::dyn_cast<llvm::UnreachableInst>(call.getNextNode())) {
    Type* result = b.getCurrentFunctionReturnType();
    llvm::ReplaceInstWithInst(
        end, llvm::ReturnInst::Create(b.getContext(),
                                      result->isVoidTy() ? nullptr : llvm::PoisonValue::get(result)));
  }
  return &call;
}

/// Returns what replaces the call; for a call with no result, any value.
Value* expand(Builder& b, IntrinsicInst& call) {
  const auto arg = [&](unsigned i) { return call.getArgOperand(i); };
  const id::ID kind = call.getIntrinsicID();
  if (auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call)) {
    return b.CreateSelect(b.CreateICmp(extreme->getPredicate(), arg(0), arg(1)), arg(0), arg(1));
  }
  if (auto* compare = llvm::dyn_cast<llvm::CmpIntrinsic>(&call)) {
    return b.CreateSub(b.CreateZExt(b.CreateICmp(compare->getGTPredicate(), arg(0), arg(1)), call.getType()),
                       b.CreateZExt(b.CreateICmp(compare->getLTPredicate(), arg(0), arg(1)), call.getType()));
  }
  if (auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const auto [result, overflows] = checkedArithmetic(b, *checked);
    return pair(b, call.getType(), result, overflows);
  }
  if (auto* clamped = llvm::dyn_cast<llvm::SaturatingInst>(&call)) return saturating(b, *clamped);
  if (auto* set = llvm::dyn_cast<llvm::MemSetInst>(&call)) return fill(b, *set);
  if (call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.")) return reduce(b, call);
  switch (kind) {
    case id::abs: return b.CreateSelect(b.CreateIsNeg(arg(0)), b.CreateNeg(arg(0)), arg(0));
    case id::fshl:
    case id::fshr: return funnelShift(b, kind == id::fshl, arg(0), arg(1), arg(2));
    case id::bswap: return reverse(b, arg(0), 8);
    case id::bitreverse: return reverse(b, arg(0), 1);
    case id::ctpop:
    case id::ctlz:
    case id::cttz: return countBits(b, kind, arg(0));
    case id::is_fpclass: return isOfClass(b, arg(0), llvm::cast<ConstantInt>(arg(1))->getZExtValue());
    case id::minimum:
    case id::maximum: return strictExtreme(b, kind == id::minimum, arg(0), arg(1));
    case id::frexp: return withOutput(b, call, OpenCLLIB::Frexp);
    case id::modf: return withOutput(b, call, OpenCLLIB::Modf);
    case id::sincos: return withOutput(b, call, OpenCLLIB::Sincos);
    case id::powi: {
      const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(call.getType());
      Value* power = vector != nullptr ? b.CreateVectorSplat(vector->getNumElements(), arg(1)) : arg(1);
      return emitStd(b, OpenCLLIB::Pown, call.getType(), {arg(0), power});
    }
    case id::lrint:
    case id::llrint: return b.CreateFPToSI(b.CreateUnaryIntrinsic(id::rint, arg(0)), call.getType());
    case id::lround:
    case id::llround: return b.CreateFPToSI(b.CreateUnaryIntrinsic(id::round, arg(0)), call.getType());
    case id::fptosi_sat:
    case id::fptoui_sat:
      return emit(b, {.op = kind == id::fptosi_sat ? spv::OpConvertFToS : spv::OpConvertFToU,
                      .result = call.getType(),
                      .operands = {arg(0)},
                      .saturated = true});
    case id::ptrmask:
      return b.CreatePtrAdd(
          arg(0), b.CreateNeg(b.CreateAnd(b.CreatePtrToInt(arg(0), arg(1)->getType()), b.CreateNot(arg(1)))));
    case id::memmove:
      if (!llvm::expandMemMoveAsLoop(llvm::cast<llvm::MemMoveInst>(&call),
                                     llvm::TargetTransformInfo(call.getDataLayout()))) {
        throw Error("memmove between address spaces is not supported");
      }
      return &call;
    case id::objectsize: return llvm::ConstantInt::getSigned(call.getType(), arg(1) == b.getTrue() ? 0 : -1);
    case id::is_constant: return b.getFalse();
    case id::trap:
    case id::debugtrap: return trap(b, call);
    case id::canonicalize:
    case id::expect:
    case id::expect_with_probability:
    case id::annotation:
    case id::ptr_annotation:
    case id::arithmetic_fence: return arg(0);
    case id::prefetch:
    case id::donothing: return &call;
    default:
      if (call.isAssumeLikeIntrinsic() && call.use_empty()) return &call;
      throw Error("the compiler built-in " + call.getCalledFunction()->getName().str() + " is not supported");
  }
}

bool needsExpansion(const IntrinsicInst& call) {
  if (llvm::isa<llvm::MemCpyInst>(call)) return false;
  Type* scalar = call.getType()->getScalarType();
  return !stdInstruction(call.getIntrinsicID()) || !isLegal(scalar) || scalar->isIntegerTy(1);
}

}  // namespace

std::optional<OpenCLLIB::Entrypoints> stdInstruction(id::ID intrinsic) {
  for (const auto& [key, instruction] : stdInstructions) {
    if (key == intrinsic) return instruction;
  }
  return std::nullopt;
}

void expandIntrinsics(llvm::Function& function) {
  // An expansion may use other intrinsics.
  for (std::vector<IntrinsicInst*> work;; work.clear()) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<IntrinsicInst>(&instruction);
      if (call != nullptr && needsExpansion(*call)) work.push_back(call);
    }
    if (work.empty()) return;
    for (IntrinsicInst* call : work) {
      Builder b(call);
      Value* value = expand(b, *call);
      if (!call->use_empty()) call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
}

}  // namespace scoria::clc
