#include <llvm/IR/IntrinsicInst.h>

#include "translator/frontend/clc/legalize.hpp"
#include "translator/frontend/clc/splitter.hpp"

namespace scoria::clc {
namespace {

using llvm::Instruction;
using llvm::Type;
using llvm::Value;

unsigned laneCount(Type* type) {
  return type->isVectorTy() ? llvm::cast<llvm::FixedVectorType>(type)->getNumElements() : 1;
}

class VectorSplitter : public Splitter {
 public:
  using Splitter::Splitter;

 private:
  bool splits(Type* type) const override { return type->isVectorTy() && !isLegal(type); }

  bool rewrites(const Instruction& instruction) const override {
    const auto hasPlainBits = [](Type* type) { return isLegal(type) && !type->isIntOrIntVectorTy(1); };
    if (!llvm::isa<llvm::BitCastInst>(instruction)) return Splitter::rewrites(instruction);
    return !hasPlainBits(instruction.getType()) || !hasPlainBits(instruction.getOperand(0)->getType());
  }

  Pieces splitConstant(llvm::Constant* constant) override {
    Pieces result;
    for (unsigned i = 0; i < laneCount(constant->getType()); ++i)
      result.push_back(constant->getAggregateElement(i));
    return result;
  }

  Pieces rewrite(Instruction& instruction) override {
    Pieces result = resultLanes(instruction);
    Type* type = instruction.getType();
    if (!type->isVectorTy() || splits(type)) return result;
    Value* vector = llvm::PoisonValue::get(type);
    for (size_t i = 0; i < result.size(); ++i) vector = b_.CreateInsertElement(vector, result[i], i);
    return {vector};
  }

  /// Of any value, legal or not.
  Pieces lanes(Value* value) {
    if (!value->getType()->isVectorTy() || splits(value->getType())) return pieces(value);
    Pieces result;
    for (unsigned i = 0; i < laneCount(value->getType()); ++i)
      result.push_back(b_.CreateExtractElement(value, i));
    return result;
  }

  Pieces resultLanes(Instruction& instruction) {
    const auto operand = [&](unsigned i) { return instruction.getOperand(i); };
    switch (instruction.getOpcode()) {
      case Instruction::BitCast: return regroup(lanes(operand(0)), instruction.getType());
      case Instruction::Load: return access(instruction, Pieces(laneCount(instruction.getType())));
      case Instruction::Store: return access(instruction, lanes(operand(0)));
      case Instruction::ExtractElement: {
        const Pieces source = lanes(operand(0));
        Value* result = source[0];
        for (size_t i = 1; i < source.size(); ++i) result = whenIndexIs(operand(1), i, source[i], result);
        return {result};
      }
      case Instruction::InsertElement: {
        Pieces result = lanes(operand(0));
        for (size_t i = 0; i < result.size(); ++i)
          result[i] = whenIndexIs(operand(2), i, operand(1), result[i]);
        return result;
      }
      case Instruction::ShuffleVector: {
        Pieces source = lanes(operand(0));
        source.append(lanes(operand(1)));
        Pieces result;
        for (const int index : llvm::cast<llvm::ShuffleVectorInst>(instruction).getShuffleMask()) {
          result.push_back(index < 0 ? llvm::PoisonValue::get(source[0]->getType()) : source[index]);
        }
        return result;
      }
      default: return laneByLane(instruction);
    }
  }

  Value* whenIndexIs(Value* index, uint64_t lane, Value* then, Value* otherwise) {
    Value* matches = b_.CreateICmpEQ(b_.CreateZExtOrTrunc(index, b_.getInt32Ty()), b_.getInt32(lane));
    if (llvm::isa<llvm::ConstantInt>(matches)) return matches == b_.getTrue() ? then : otherwise;
    return b_.CreateSelect(matches, then, otherwise);
  }

  /// The same bits as the lanes of another type.
  Pieces regroup(const Pieces& source, Type* type) {
    const unsigned from = source[0]->getType()->getScalarSizeInBits();
    const unsigned to = type->getScalarSizeInBits();
    Pieces result;
    for (unsigned start = 0; start < to * laneCount(type); start += to) {
      Value* lane = nullptr;
      for (unsigned bit = start; bit < start + to; bit += from - bit % from) {
        Value* part = b_.CreateLShr(b_.CreateBitCast(source[bit / from], b_.getIntNTy(from)), bit % from);
        part = b_.CreateShl(b_.CreateZExtOrTrunc(part, b_.getIntNTy(to)), bit - start);
        lane = lane != nullptr ? b_.CreateOr(lane, part) : part;
      }
      result.push_back(b_.CreateBitCast(lane, type->getScalarType()));
    }
    return result;
  }

  /// Loads the lanes that are null, and stores the others.
  Pieces access(Instruction& instruction, Pieces values) {
    Type* element = llvm::getLoadStoreType(&instruction)->getScalarType();
    const uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(element);
    if (bits % 8 != 0) refuse(instruction);
    for (uint64_t i = 0; i < values.size(); ++i) {
      Value* address =
          b_.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&instruction), b_.getInt64(i * bits / 8));
      const llvm::Align alignment =
          llvm::commonAlignment(llvm::getLoadStoreAlignment(&instruction), i * bits / 8);
      if (values[i] == nullptr) {
        values[i] = b_.CreateAlignedLoad(element, address, alignment, instruction.isVolatile());
      } else {
        b_.CreateAlignedStore(values[i], address, alignment, instruction.isVolatile());
      }
    }
    return values;
  }

  Pieces laneByLane(Instruction& instruction) {
    auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst, llvm::SelectInst,
                   llvm::FreezeInst, llvm::IntrinsicInst>(instruction)) {
      refuse(instruction);
    }
    llvm::SmallVector<Pieces, 3> operands;
    for (Value* operand : intrinsic != nullptr ? intrinsic->args() : instruction.operands())
      operands.push_back(lanes(operand));
    Type* type = instruction.getType()->getScalarType();
    Pieces result;
    for (unsigned i = 0; i < laneCount(instruction.getType()); ++i) {
      Pieces arguments;
      for (const Pieces& operand : operands) arguments.push_back(operand[operand.size() == 1 ? 0 : i]);
      if (intrinsic != nullptr) {
        result.push_back(b_.CreateIntrinsic(type, intrinsic->getIntrinsicID(), arguments));
        continue;
      }
      Instruction* lane = instruction.clone();
      lane->mutateType(type);
      llvm::copy(arguments, lane->op_begin());
      result.push_back(b_.Insert(lane));
    }
    return result;
  }
};

}  // namespace

void splitVectors(llvm::Function& function) { VectorSplitter(function).run(); }

}  // namespace scoria::clc
