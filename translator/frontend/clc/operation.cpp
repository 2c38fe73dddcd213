#include "translator/frontend/clc/operation.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/Module.h>

namespace scoria::clc {
namespace {

// The callee's metadata is a list of constants: the fields below, then three for each operand. The callee's
// name spells out the same, so that different operations never share one.
constexpr char metadataName[] = "spirv";
enum Field : unsigned {
  opField,
  effectsField,
  capabilityField,
  saturatedField,
  roundingField,
  firstOperandField
};
constexpr uint32_t noRounding = ~0U;

llvm::Constant* field(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::Constant>(node.getOperand(index));
}

template <class T>
T number(const llvm::MDNode& node, unsigned index) {
  return static_cast<T>(llvm::cast<llvm::ConstantInt>(field(node, index))->getZExtValue());
}

llvm::MemoryEffects memoryEffects(Effects effects) {
  using llvm::MemoryEffects;
  switch (effects) {
    case Effects::None: return MemoryEffects::none();
    case Effects::ReadsPointee: return MemoryEffects::argMemOnly(llvm::ModRefInfo::Ref);
    case Effects::WritesPointee: return MemoryEffects::argMemOnly(llvm::ModRefInfo::Mod);
    case Effects::ReadsImage: return MemoryEffects::inaccessibleMemOnly(llvm::ModRefInfo::Ref);
    case Effects::WritesImage:
    case Effects::Collective: return MemoryEffects::inaccessibleMemOnly();
    default: return MemoryEffects::unknown();
  }
}

void describe(llvm::Function& callee, Effects effects, llvm::ArrayRef<llvm::Constant*> fields) {
  llvm::SmallVector<llvm::Metadata*, 24> metadata;
  for (llvm::Constant* constant : fields) metadata.push_back(llvm::ConstantAsMetadata::get(constant));
  callee.setMetadata(metadataName, llvm::MDNode::get(callee.getContext(), metadata));
  callee.setMemoryEffects(memoryEffects(effects));
  callee.setDoesNotThrow();
  callee.setWillReturn();
  callee.setDoesNotFreeMemory();
  if (effects == Effects::None) callee.setSpeculatable();
  if (effects == Effects::Collective || effects == Effects::Ordering) callee.setConvergent();
}

}  // namespace

llvm::Value* emit(Builder& b, const Operation& operation) {
  llvm::SmallString<128> text(metadataName);
  llvm::raw_svector_ostream name(text);
  llvm::SmallVector<llvm::Constant*, 24> fields;
  const auto addNumber = [&](auto value) {
    fields.push_back(b.getInt32(static_cast<uint32_t>(value)));
    name << '.' << static_cast<uint32_t>(value);
  };
  addNumber(operation.op);
  addNumber(operation.effects);
  addNumber(operation.capability);
  addNumber(operation.saturated);
  addNumber(operation.rounding ? static_cast<uint32_t>(*operation.rounding) : noRounding);

  llvm::SmallVector<llvm::Value*, 6> arguments;
  llvm::SmallVector<llvm::Type*, 6> types;
  for (const Operand& operand : operation.operands) {
    addNumber(operand.kind);
    addNumber(operand.word);
    fields.push_back(llvm::PoisonValue::get(operand.pointee != nullptr ? operand.pointee : b.getInt1Ty()));
    if (operand.pointee != nullptr) name << '.' << *operand.pointee;
    if (operand.value != nullptr) {
      arguments.push_back(operand.value);
      types.push_back(operand.value->getType());
    }
  }
  llvm::FunctionType* type = llvm::FunctionType::get(operation.result, types, false);
  name << '.' << *type;
  auto& callee = *llvm::cast<llvm::Function>(
      b.GetInsertBlock()->getModule()->getOrInsertFunction(text, type).getCallee());
  if (!isOperation(callee)) describe(callee, operation.effects, fields);
  return b.CreateCall(&callee, arguments);
}

llvm::Value* emitStd(Builder& b, OpenCLLIB::Entrypoints instruction, llvm::Type* result, Operands operands,
                     Effects effects) {
  operands.insert(operands.begin(), {Operand::Kind::OpenClStd, static_cast<uint32_t>(instruction)});
  return emit(b, {spv::OpExtInst, result, std::move(operands), effects});
}

bool isOperation(const llvm::Function& function) { return function.getMetadata(metadataName) != nullptr; }

bool ordersMemory(const llvm::Function& function) {
  const llvm::MDNode* node = function.getMetadata(metadataName);
  return node != nullptr && number<Effects>(*node, effectsField) == Effects::Ordering;
}

Operation operationOf(const llvm::CallInst& call) {
  const llvm::MDNode& node = *call.getCalledFunction()->getMetadata(metadataName);
  Operation operation = {.op = number<spv::Op>(node, opField),
                         .result = call.getType(),
                         .effects = number<Effects>(node, effectsField),
                         .capability = number<spv::Capability>(node, capabilityField),
                         .saturated = number<bool>(node, saturatedField)};
  if (number<uint32_t>(node, roundingField) != noRounding) {
    operation.rounding = number<spv::FPRoundingMode>(node, roundingField);
  }
  unsigned argument = 0;
  for (unsigned i = firstOperandField; i < node.getNumOperands(); i += 3) {
    Operand& operand =
        operation.operands.emplace_back(number<Operand::Kind>(node, i), number<uint32_t>(node, i + 1));
    if (operand.kind == Operand::Kind::Value || operand.kind == Operand::Kind::SampledImage) {
      operand.value = call.getArgOperand(argument++);
    }
    if (llvm::Type* pointee = field(node, i + 2)->getType(); !pointee->isIntegerTy(1))
      operand.pointee = pointee;
  }
  return operation;
}

}  // namespace scoria::clc
