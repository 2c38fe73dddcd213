#pragma once

// The families of built-ins. Each function builds the code for a call and returns its value (any value, for a
// call that has none), or builds nothing and returns null when the call is not one of its family.

#include "translator/frontend/clc/operation.hpp"

namespace scoria::clc {

struct BuiltinCall {
  Builder& b;
  llvm::StringRef name;
  llvm::StringRef parameters;  ///< As they are mangled.
  llvm::SmallVector<llvm::Value*, 6> args;
  llvm::Type* result;
  bool isSigned = false;          ///< Whether the first parameter is, or points to, signed integers.
  llvm::Type* pointee = nullptr;  ///< What the first parameter points to, if that is arithmetic.

  bool is(llvm::StringRef builtin, size_t arguments) const {
    return name == builtin && args.size() == arguments;
  }
  llvm::Type* type(size_t argument) const { return args[argument]->getType(); }
};

llvm::Value* lowerMath(const BuiltinCall& call);
llvm::Value* lowerInteger(const BuiltinCall& call);
llvm::Value* lowerRelational(const BuiltinCall& call);
llvm::Value* lowerConversion(const BuiltinCall& call);
llvm::Value* lowerVectorAccess(const BuiltinCall& call);
llvm::Value* lowerWorkItem(const BuiltinCall& call);
llvm::Value* lowerGroup(const BuiltinCall& call);
llvm::Value* lowerAtomic(const BuiltinCall& call);
llvm::Value* lowerFence(const BuiltinCall& call);
llvm::Value* lowerImage(const BuiltinCall& call);

/// For an atomic instruction of LLVM, which clang's __sync and __atomic built-ins make.
llvm::Value* lowerAtomicInstruction(Builder& b, llvm::Instruction& instruction);

/// The row of a table whose `name` is given, or null.
template <class Row, size_t Size>
const Row* findRow(const Row (&table)[Size], llvm::StringRef name) {
  const Row* row = llvm::find_if(table, [&](const Row& candidate) { return candidate.name == name; });
  return row == std::end(table) ? nullptr : row;
}

}  // namespace scoria::clc
