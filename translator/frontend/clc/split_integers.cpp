#include "translator/frontend/clc/legalize.hpp"
#include "translator/frontend/clc/splitter.hpp"

namespace scoria::clc {
namespace {

using llvm::ConstantInt;
using llvm::Instruction;
using llvm::Type;
using llvm::Value;

unsigned widthOf(const Value* value) { return value->getType()->getIntegerBitWidth(); }

/// An integer is one limb of 32 bits, or limbs of 64, least significant first. Bits above its width are zero.
class IntegerSplitter : public Splitter {
 public:
  using Splitter::Splitter;

 private:
  bool splits(Type* type) const override { return type->isIntegerTy() && !isLegal(type); }

  Type* limbType(unsigned width) {
    return isLegal(b_.getIntNTy(width)) ? b_.getIntNTy(width)
           : width < 32                 ? b_.getInt32Ty()
                                        : b_.getInt64Ty();
  }

  Pieces splitConstant(llvm::Constant* constant) override {
    const unsigned width = widthOf(constant);
    const auto* number = llvm::dyn_cast<ConstantInt>(constant);
    Pieces limbs;
    for (unsigned i = 0; i < llvm::divideCeil(width, 64); ++i) {
      limbs.push_back(
          ConstantInt::get(limbType(width), number != nullptr ? number->getValue().getRawData()[i] : 0));
    }
    return limbs;
  }

  Pieces truncated(Pieces limbs, unsigned width) {
    if (width % widthOf(limbs.back()) != 0)
      limbs.back() = b_.CreateAnd(limbs.back(), (uint64_t{1} << width % 64) - 1);
    return limbs;
  }

  /// If `isSigned`, the bits above the width are copies of the sign.
  Pieces extended(Value* value, bool isSigned) {
    Pieces limbs = pieces(value);
    const unsigned spare = limbs.size() * widthOf(limbs.back()) - widthOf(value);
    if (isSigned && spare != 0) limbs.back() = b_.CreateAShr(b_.CreateShl(limbs.back(), spare), spare);
    return limbs;
  }

  Pieces resize(Value* value, unsigned width, bool isSigned) {
    Pieces limbs = extended(value, isSigned);
    limbs[0] = b_.CreateIntCast(limbs[0], limbType(width), isSigned);
    const size_t count = llvm::divideCeil(width, 64);
    limbs.resize(count, isSigned && count > limbs.size() ? b_.CreateAShr(limbs.back(), 63) : b_.getInt64(0));
    return truncated(limbs, width);
  }

  Pieces add(Pieces x, const Pieces& y, bool subtracts) {
    Value* carry = b_.getInt64(0);
    for (size_t i = 0; i < x.size(); ++i) {
      Value* partial = subtracts ? b_.CreateSub(x[i], y[i]) : b_.CreateAdd(x[i], y[i]);
      Value* total = subtracts ? b_.CreateSub(partial, carry) : b_.CreateAdd(partial, carry);
      Value* wraps = subtracts ? b_.CreateOr(b_.CreateICmpULT(x[i], y[i]), b_.CreateICmpULT(partial, carry))
                               : b_.CreateOr(b_.CreateICmpULT(partial, y[i]), b_.CreateICmpULT(total, carry));
      carry = b_.CreateZExt(wraps, b_.getInt64Ty());
      x[i] = total;
    }
    return x;
  }

  Pieces multiply(const Pieces& x, const Pieces& y) {
    const Pieces zero(x.size(), b_.getInt64(0));
    Pieces total = zero;
    for (size_t i = 0; i < x.size(); ++i) {
      Pieces low = zero;
      Pieces high = zero;
      for (size_t j = 0; i + j < x.size(); ++j) {
        low[i + j] = b_.CreateMul(x[i], y[j]);
        if (i + j + 1 < x.size())
          high[i + j + 1] = emitStd(b_, OpenCLLIB::UMul_hi, b_.getInt64Ty(), {x[i], y[j]});
      }
      total = add(add(total, low, false), high, false);
    }
    return total;
  }

  Pieces shift(const Pieces& x, Value* count, Instruction::BinaryOps opcode) {
    const bool left = opcode == Instruction::Shl;
    const auto size = static_cast<int>(x.size());
    Value* fill = opcode == Instruction::AShr ? b_.CreateAShr(x.back(), 63) : b_.getInt64(0);
    // The limb that is `distance` whole limbs behind limb `i`, against the direction of the shift.
    const auto behind = [&](int i, Value* distance) {
      Value* limb = fill;
      for (int j = left ? 0 : i; j < (left ? i + 1 : size); ++j) {
        Value* matches = b_.CreateICmpEQ(distance, b_.getInt64(std::abs(i - j)));
        if (matches != b_.getFalse()) limb = b_.CreateSelect(matches, x[j], limb);
      }
      return limb;
    };
    Value* whole = b_.CreateLShr(count, 6);
    Value* bits = b_.CreateAnd(count, 63);
    Value* rest = b_.CreateAnd(b_.CreateNeg(count), 63);
    Pieces result;
    for (int i = 0; i < size; ++i) {
      Value* near = behind(i, whole);
      Value* far = behind(i, b_.CreateAdd(whole, b_.getInt64(1)));
      Value* joined = left ? b_.CreateOr(b_.CreateShl(near, bits), b_.CreateLShr(far, rest))
                           : b_.CreateOr(b_.CreateLShr(near, bits), b_.CreateShl(far, rest));
      result.push_back(b_.CreateSelect(b_.CreateIsNull(bits), near, joined));
    }
    return result;
  }

  Pieces arithmetic(llvm::BinaryOperator& instruction) {
    const Instruction::BinaryOps opcode = instruction.getOpcode();
    const bool dividesSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Pieces x = extended(instruction.getOperand(0), dividesSigned || opcode == Instruction::AShr);
    const Pieces y = extended(instruction.getOperand(1), dividesSigned);
    if (x.size() == 1 || instruction.isBitwiseLogicOp()) {
      for (size_t i = 0; i < x.size(); ++i) x[i] = b_.CreateBinOp(opcode, x[i], y[i]);
      return x;
    }
    if (instruction.isShift()) return shift(x, y[0], opcode);
    if (instruction.isIntDivRem()) refuse(instruction);
    return opcode == Instruction::Mul ? multiply(x, y) : add(x, y, opcode == Instruction::Sub);
  }

  /// The most significant limbs that differ decide; only the top ones have a sign.
  Value* compare(llvm::ICmpInst& instruction) {
    const Pieces x = extended(instruction.getOperand(0), instruction.isSigned());
    const Pieces y = extended(instruction.getOperand(1), instruction.isSigned());
    Value* result = nullptr;
    for (size_t i = 0; i < x.size(); ++i) {
      Value* test = b_.CreateICmp(
          i + 1 == x.size() ? instruction.getPredicate() : instruction.getUnsignedPredicate(), x[i], y[i]);
      result = i == 0 ? test : b_.CreateSelect(b_.CreateICmpEQ(x[i], y[i]), result, test);
    }
    return result;
  }

  /// Loads into, or stores, the bytes that the integer covers and no others.
  Pieces access(Instruction& instruction) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    Type* type = llvm::getLoadStoreType(&instruction);
    Pieces limbs = pieces(store != nullptr ? store->getValueOperand() : llvm::Constant::getNullValue(type));
    const unsigned bytes = llvm::divideCeil(type->getIntegerBitWidth(), 8);
    for (unsigned offset = 0, size = 0; offset < bytes; offset += size) {
      size = std::min(llvm::bit_floor(bytes - offset), 8U);
      Value* address =
          b_.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&instruction), b_.getInt64(offset));
      const llvm::Align alignment = llvm::commonAlignment(llvm::getLoadStoreAlignment(&instruction), offset);
      Value*& limb = limbs[offset / 8];
      if (store != nullptr) {
        Value* part = b_.CreateTrunc(b_.CreateLShr(limb, offset % 8 * 8), b_.getIntNTy(size * 8));
        b_.CreateAlignedStore(part, address, alignment, instruction.isVolatile());
      } else {
        Value* part =
            b_.CreateAlignedLoad(b_.getIntNTy(size * 8), address, alignment, instruction.isVolatile());
        limb = b_.CreateOr(b_.CreateShl(b_.CreateZExt(part, limb->getType()), offset % 8 * 8), limb);
      }
    }
    return truncated(limbs, type->getIntegerBitWidth());
  }

  /// The same instruction on single limbs: a switch, an index, or a conversion to or from another kind of
  /// type.
  Pieces widen(Instruction& instruction) {
    if (!llvm::isa<llvm::SwitchInst, llvm::GetElementPtrInst, llvm::ExtractElementInst,
                   llvm::InsertElementInst, llvm::CastInst>(instruction)) {
      refuse(instruction);
    }
    const bool isSigned = llvm::isa<llvm::GetElementPtrInst, llvm::SIToFPInst>(instruction);
    const auto onlyLimb = [&](Value* value) {
      if (widthOf(value) > 64 && !llvm::isa<llvm::GetElementPtrInst>(instruction)) refuse(instruction);
      return extended(value, isSigned)[0];
    };
    Pieces operands;
    for (Value* operand : instruction.operands())
      operands.push_back(splits(operand->getType()) ? onlyLimb(operand) : operand);
    Instruction* copy = b_.Insert(instruction.clone());
    llvm::copy(operands, copy->op_begin());
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(copy)) {
      for (auto& label : choice->cases())
        label.setValue(llvm::cast<ConstantInt>(pieces(label.getCaseValue())[0]));
    }
    if (!splits(instruction.getType())) return {copy};
    copy->mutateType(onlyLimb(llvm::Constant::getNullValue(instruction.getType()))->getType());
    return truncated({copy}, widthOf(&instruction));
  }

  Pieces rewrite(Instruction& instruction) override {
    const auto operand = [&](unsigned i) { return instruction.getOperand(i); };
    if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
      return truncated(arithmetic(*binary), widthOf(binary));
    }
    switch (instruction.getOpcode()) {
      case Instruction::ICmp: return {compare(llvm::cast<llvm::ICmpInst>(instruction))};
      case Instruction::Trunc:
      case Instruction::ZExt: return resize(operand(0), widthOf(&instruction), false);
      case Instruction::SExt: return resize(operand(0), widthOf(&instruction), true);
      case Instruction::Freeze: return pieces(operand(0));
      case Instruction::Load:
      case Instruction::Store: return access(instruction);
      case Instruction::Select: {
        Pieces result;
        for (auto [then, otherwise] : llvm::zip(pieces(operand(1)), pieces(operand(2)))) {
          result.push_back(b_.CreateSelect(operand(0), then, otherwise));
        }
        return result;
      }
      default: return widen(instruction);
    }
  }
};

}  // namespace

void splitIntegers(llvm::Function& function) { IntegerSplitter(function).run(); }

}  // namespace scoria::clc
