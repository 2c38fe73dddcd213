#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "translator/frontend/clc/source_lines.hpp"
#include "translator/frontend/clc/spirv_module.hpp"

namespace scoria::clc {

Words literalWords(const llvm::APInt& bits);
spv::StorageClass storageOf(const llvm::Type* pointer);

/// The ids of a module's types, constants, variables and functions. Each is declared when it is first asked
/// for.
class Declarations {
 public:
  explicit Declarations(const llvm::Module& module) : module_(module) {}

  /// A pointer points to bytes.
  Id type(llvm::Type* type);
  Id pointerType(spv::StorageClass storage, llvm::Type* pointee);
  /// As `type`, but a struct passed by value is a pointer to all of its bytes.
  Id parameterType(const llvm::Argument& parameter);

  Id constant(const llvm::Constant* constant);
  /// The variable itself: a pointer to its own type.
  Id variable(const llvm::GlobalVariable& variable);
  Id builtInVariable(spv::BuiltIn builtIn, llvm::Type* type);
  Id function(const llvm::Function& function);

  /// Gives a variable or a function its name and its linkage.
  void describe(Id id, const llvm::GlobalValue& global);

  /// The variables whose addresses are in constants, which any kernel may reach.
  llvm::ArrayRef<Id> addressedVariables() const { return addressed_; }

  SpirvModule spirv;
  SourceLines lines{spirv};

 private:
  Id declareType(llvm::Type* type);
  Id opaqueType(const llvm::TargetExtType& type);
  Id declareConstant(const llvm::Constant* constant);
  Id member(const llvm::Constant* constant);
  Id expression(const llvm::ConstantExpr& expression);
  Id declareVariable(const llvm::GlobalVariable& variable, Id initializer);
  void link(Id id, llvm::StringRef name, spv::LinkageType linkage);
  std::string linkName(const llvm::GlobalValue& global);

  const llvm::Module& module_;
  llvm::DenseMap<const llvm::Type*, Id> types_;
  llvm::DenseMap<const llvm::Constant*, Id> constants_;
  llvm::DenseMap<const llvm::GlobalValue*, Id> globals_;
  llvm::DenseMap<const llvm::GlobalValue*, Id> forwardVariables_;
  llvm::DenseMap<uint32_t, Id> builtIns_;
  std::vector<Id> addressed_;
  std::string uniqueSuffix_;
};

}  // namespace scoria::clc
