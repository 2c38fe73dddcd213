#pragma once

// LLVM's loop passes keep analyses up to date at a cost, for each loop, that grows with the whole function.

#include <llvm/IR/PassManager.h>

namespace scoria::clc {

/// As loop-rotate, but with no analysis to update besides the loops themselves. Needs loop-simplify and
/// lcssa.
void rotateLoops(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

/// To move a load, licm searches back to the last store, in quadratic time if that is many loops away. These
/// add and remove marks between the loops that end the search, and hold nothing back.
void addSearchStops(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
void removeSearchStops(llvm::Function& function);

}  // namespace scoria::clc
