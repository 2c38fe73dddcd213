#include "translator/frontend/clc/legalize.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/Local.h>

#include "translator/frontend/clc/operation.hpp"

namespace scoria::clc {
namespace {

using llvm::Constant;
using llvm::Instruction;
using llvm::Type;
using llvm::Value;

/// Well within the words that one instruction can have.
constexpr uint64_t longestComposite = 16000;

/// Whether a variable can have the type, and its layout be the same in SPIR-V.
bool isStorable(Type* type) {
  if (type->isAggregateType()) return !type->isEmptyTy() && llvm::all_of(type->subtypes(), isStorable);
  return isLegal(type) && !type->isIntOrIntVectorTy(1);
}

bool hasLongList(const Constant* constant) {
  if (const auto* data = llvm::dyn_cast<llvm::ConstantDataArray>(constant))
    return data->getNumElements() > longestComposite;
  return llvm::isa<llvm::ConstantAggregate>(constant) &&
         (constant->getNumOperands() > longestComposite ||
          llvm::any_of(constant->operands(),
                       [](const Value* part) { return hasLongList(llvm::cast<Constant>(part)); }));
}

Type* byteArray(llvm::LLVMContext& context, uint64_t size) {
  return llvm::ArrayType::get(Type::getInt8Ty(context), std::max<uint64_t>(size, 1));
}

Constant* repack(Constant* constant, const llvm::DataLayout& layout);

/// As a packed struct of the members and their padding, or of runs of the elements.
std::vector<Constant*> repackParts(Constant* constant, const llvm::DataLayout& layout) {
  Type* type = constant->getType();
  std::vector<Constant*> parts;
  uint64_t end = 0;
  const auto add = [&](uint64_t offset, Constant* part) {
    if (offset > end) parts.push_back(Constant::getNullValue(byteArray(type->getContext(), offset - end)));
    end = offset;
    if (part == nullptr || part->getType()->isEmptyTy()) return;
    parts.push_back(repack(part, layout));
    end += layout.getTypeAllocSize(parts.back()->getType());
  };
  if (auto* structure = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < structure->getNumElements(); ++i) {
      add(layout.getStructLayout(structure)->getElementOffset(i), constant->getAggregateElement(i));
    }
  } else {
    Type* element = type->getContainedType(0);
    const uint64_t stride = layout.getTypeAllocSize(element);
    const uint64_t count = layout.getTypeStoreSize(type) / stride;
    const uint64_t run = type->isArrayTy() && count > longestComposite ? longestComposite : 1;
    for (uint64_t first = 0; first < count; first += run) {
      std::vector<Constant*> elements;
      for (uint64_t i = first; i < std::min(first + run, count); ++i)
        elements.push_back(constant->getAggregateElement(i));
      add(first * stride,
          run == 1 ? elements[0]
                   : llvm::ConstantArray::get(llvm::ArrayType::get(element, elements.size()), elements));
    }
  }
  add(layout.getTypeAllocSize(type), nullptr);
  return parts;
}

/// A constant with the same bytes that SPIR-V can write.
Constant* repack(Constant* constant, const llvm::DataLayout& layout) {
  Type* type = constant->getType();
  if (isStorable(type) && !hasLongList(constant)) return constant;
  const uint64_t size = layout.getTypeAllocSize(type);
  if (llvm::isa<llvm::UndefValue>(constant))
    return llvm::UndefValue::get(byteArray(type->getContext(), size));
  if (constant->isNullValue()) return Constant::getNullValue(byteArray(type->getContext(), size));
  if (type->isIntegerTy()) {
    const llvm::APInt bits = constant->getUniqueInteger().zext(size * 8);
    return llvm::ConstantDataArray::get(
        type->getContext(), llvm::ArrayRef(reinterpret_cast<const uint8_t*>(bits.getRawData()), size));
  }
  if (!type->isAggregateType() && !type->isVectorTy()) return constant;
  return llvm::ConstantStruct::getAnon(repackParts(constant, layout), /*Packed=*/true);
}

void legalizeVariable(llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  variable.setAlignment(layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType()));
  if (variable.hasInitializer()) {
    variable.replaceInitializer(repack(variable.getInitializer(), layout));
  } else if (!isStorable(variable.getValueType())) {
    variable.replaceInitializer(repack(llvm::UndefValue::get(variable.getValueType()), layout));
    variable.setInitializer(nullptr);
  }
}

void legalizeAlloca(llvm::AllocaInst& variable) {
  const std::optional<llvm::TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  if (!size || (isStorable(variable.getAllocatedType()) && !variable.isArrayAllocation())) return;
  variable.setAllocatedType(byteArray(variable.getContext(), *size));
  variable.setOperand(0, llvm::ConstantInt::get(Type::getInt32Ty(variable.getContext()), 1));
}

/// Returns what replaces an instruction that treats booleans as numbers, or null.
Value* widenBooleans(Instruction& instruction) {
  if (instruction.getNumOperands() == 0) return nullptr;
  Builder b(&instruction);
  Type* type = instruction.getType();
  Value* first = instruction.getOperand(0);
  const auto widen = [&](Value* value, bool isSigned) {
    return b.CreateIntCast(value, value->getType()->getWithNewBitWidth(32), isSigned);
  };
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load != nullptr && type->isIntegerTy(1)) {
    return b.CreateTrunc(b.CreateAlignedLoad(b.getInt8Ty(), first, load->getAlign(), load->isVolatile()),
                         type);
  }
  if (!first->getType()->isIntOrIntVectorTy(1)) return nullptr;
  if (llvm::isa<llvm::StoreInst>(instruction)) instruction.setOperand(0, b.CreateZExt(first, b.getInt8Ty()));
  if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
    choice->setCondition(widen(first, false));
    for (auto& label : choice->cases()) label.setValue(b.getInt32(label.getCaseValue()->getZExtValue()));
  }
  if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
      compare != nullptr && compare->isRelational()) {
    return b.CreateICmp(compare->getPredicate(), widen(first, compare->isSigned()),
                        widen(compare->getOperand(1), compare->isSigned()));
  }
  if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&instruction);
      binary != nullptr && !binary->isBitwiseLogicOp()) {
    return b.CreateTrunc(
        b.CreateBinOp(binary->getOpcode(), widen(first, false), widen(binary->getOperand(1), false)), type);
  }
  return nullptr;
}

void findExpressions(llvm::User& user, llvm::SetVector<Constant*>& found) {
  for (Value* operand : user.operands()) {
    if (!llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand)) continue;
    auto* constant = llvm::cast<Constant>(operand);
    if (llvm::isa<llvm::ConstantAggregate>(constant) || found.insert(constant))
      findExpressions(*constant, found);
  }
}

void expandConstantExpressions(llvm::Module& module) {
  llvm::SetVector<Constant*> found;
  for (llvm::Function& function : module) {
    for (Instruction& instruction : llvm::instructions(function)) findExpressions(instruction, found);
  }
  llvm::convertUsersOfConstantsToInstructions(found.getArrayRef(), nullptr, true, /*IncludeSelf=*/true);
}

void expandWideDivisions(llvm::Function& function) {
  std::vector<llvm::BinaryOperator*> work;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (instruction.isIntDivRem() && instruction.getType()->isIntegerTy() &&
        instruction.getType()->getScalarSizeInBits() > 64) {
      work.push_back(llvm::cast<llvm::BinaryOperator>(&instruction));
    }
  }
  for (llvm::BinaryOperator* division : work) {
    const bool quotient =
        division->getOpcode() == Instruction::UDiv || division->getOpcode() == Instruction::SDiv;
    (quotient ? llvm::expandDivision : llvm::expandRemainder)(division);
  }
}

void simplify(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) llvm::SimplifyInstructionsInBlock(&block);
  llvm::SmallVector<llvm::WeakTrackingVH> dead;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isInstructionTriviallyDead(&instruction)) dead.emplace_back(&instruction);
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructions(dead);
}

void legalizeOperations(llvm::Function& function) {
  llvm::removeUnreachableBlocks(function);
  expandWideDivisions(function);
  expandIntrinsics(function);
  simplify(function);
}

void legalizeTypes(llvm::Function& function) {
  const unsigned size = function.getInstructionCount();
  splitVectors(function);
  splitIntegers(function);
  if (function.getInstructionCount() != size) simplify(function);
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) legalizeAlloca(*variable);
    if (Value* replacement = widenBooleans(instruction)) {
      instruction.replaceAllUsesWith(replacement);
      instruction.eraseFromParent();
    }
  }
}

}  // namespace

bool isLegal(Type* type) {
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    return llvm::is_contained({2U, 3U, 4U, 8U, 16U}, vector->getNumElements()) &&
           isLegal(vector->getElementType()) && !vector->getElementType()->isPointerTy();
  }
  return !type->isIntegerTy() || llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

void legalize(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) legalizeVariable(variable);
  for (const auto step : {legalizeOperations, legalizeTypes}) {
    for (llvm::Function& function : module) {
      if (!function.isDeclaration()) step(function);
    }
    // Each step's folding makes new ones.
    expandConstantExpressions(module);
  }
}

}  // namespace scoria::clc
