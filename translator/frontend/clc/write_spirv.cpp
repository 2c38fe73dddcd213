#include "translator/frontend/clc/write_spirv.hpp"

#include <llvm/IR/Constants.h>

#include "translator/frontend/clc/builtins.hpp"
#include "translator/frontend/clc/error.hpp"
#include "translator/frontend/clc/legalize.hpp"
#include "translator/frontend/clc/write_function.hpp"
#include "translator/frontend/kernel_source.hpp"
#include "translator/initializer.hpp"

namespace scoria::clc {
namespace {

using Uses = llvm::DenseMap<const llvm::Function*, FunctionUses>;

constexpr std::pair<const char*, spv::ExecutionMode> sizeAttributes[] = {
    {"reqd_work_group_size", spv::ExecutionModeLocalSize},
    {"work_group_size_hint", spv::ExecutionModeLocalSizeHint}};

uint32_t number(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

std::string hintedType(const llvm::MDNode& hint) {
  const llvm::Type* type = llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned size = llvm::Log2_32(type->getScalarSizeInBits() / 8);
  constexpr const char* integers[] = {"char", "short", "int", "long"};
  constexpr const char* floats[] = {"", "half", "float", "double"};
  std::string name =
      type->isFPOrFPVectorTy() ? floats[size] : std::string(number(hint, 1) != 0 ? "" : "u") + integers[size];
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    name += std::to_string(vector->getNumElements());
  return name;
}

std::string attributesOf(const llvm::Function& kernel) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto& [name, mode] : sizeAttributes) {
    if (const llvm::MDNode* size = kernel.getMetadata(name)) {
      out << ' ' << name << '(' << number(*size, 0) << ',' << number(*size, 1) << ',' << number(*size, 2)
          << ')';
    }
  }
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint"))
    out << " vec_type_hint(" << hintedType(*hint) << ')';
  return llvm::StringRef(text).ltrim().str();
}

std::string sourceRecord(const llvm::Function& kernel) {
  std::string record;
  const auto add = [&](std::string_view field) {
    record.append(field).push_back(frontend::kernelSourceSeparator);
  };
  add(frontend::kernelSourceTag);
  add(kernel.getName());
  add(attributesOf(kernel));
  for (unsigned i = 0; i < kernel.arg_size(); ++i) {
    for (const char* list :
         {"kernel_arg_name", "kernel_arg_type", "kernel_arg_type_qual", "kernel_arg_access_qual"}) {
      add(llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(i))->getString());
    }
  }
  return record;
}

void writeEntryPoint(const llvm::Function& kernel, const Uses& uses, Declarations& declarations) {
  llvm::SetVector<const llvm::Function*> reached;
  llvm::SetVector<Id> variables;
  variables.insert_range(declarations.addressedVariables());
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {
    const FunctionUses& used = uses.at(reached[i]);
    reached.insert_range(used.callees);
    variables.insert_range(used.variables);
  }
  SpirvModule& spirv = declarations.spirv;
  const Id id = declarations.function(kernel);
  spirv.entryPoints.add(spv::OpEntryPoint, withString({spv::ExecutionModelKernel, id}, kernel.getName()),
                        variables.getArrayRef());
  spirv.strings.add(spv::OpString, withString({spirv.newId()}, sourceRecord(kernel)));
  for (const auto& [name, mode] : sizeAttributes) {
    if (const llvm::MDNode* size = kernel.getMetadata(name)) {
      spirv.executionModes.add(spv::OpExecutionMode,
                               {id, mode, number(*size, 0), number(*size, 1), number(*size, 2)});
    }
  }
  if (std::string_view(kernel.getName()) == translator::initializerName)
    spirv.executionModes.add(spv::OpExecutionMode, {id, spv::ExecutionModeInitializer});
  // Only a kernel can have the mode, and an imported function may need it.
  if (kernel.getParent()->getModuleFlag(contractionOffFlag) != nullptr ||
      llvm::any_of(reached, [](const llvm::Function* function) { return function->isDeclaration(); })) {
    spirv.executionModes.add(spv::OpExecutionMode, {id, spv::ExecutionModeContractionOff});
  }
}

}  // namespace

std::vector<uint32_t> writeSpirv(llvm::Module& module) {
  if (!module.getModuleInlineAsm().empty()) throw Error("inline assembly is not supported");
  lowerBuiltins(module);
  legalize(module);

  Declarations declarations(module);
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.isDeclaration() && !variable.hasLocalLinkage() && !variable.hasAppendingLinkage())
      declarations.variable(variable);
  }
  Uses uses;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) uses[&function] = writeFunction(function, declarations);
  }
  // The imports are known only now, and must come first.
  const Section definitions = std::exchange(declarations.spirv.functions, {});
  llvm::SmallPtrSet<const llvm::Function*, 16> called;
  for (const auto& [function, used] : uses) called.insert_range(used.callees);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() && called.contains(&function))
      uses[&function] = writeFunction(function, declarations);
  }
  declarations.spirv.functions.append(definitions);
  for (const llvm::Function& function : module) {
    if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration()) {
      writeEntryPoint(function, uses, declarations);
    }
  }
  return declarations.spirv.finish();
}

}  // namespace scoria::clc
