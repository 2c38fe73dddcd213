#pragma once

#include <llvm/ADT/SetVector.h>

#include "translator/frontend/clc/declarations.hpp"

namespace scoria::clc {

/// What a function's own body names.
struct FunctionUses {
  llvm::SetVector<Id> variables;
  llvm::SetVector<const llvm::Function*> callees;
};

/// Writes a legalised function, or a declaration.
FunctionUses writeFunction(llvm::Function& function, Declarations& declarations);

}  // namespace scoria::clc
