#include "translator/frontend/clc/loops.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopRotationUtils.h>

namespace scoria::clc {
namespace {

/// In instructions; LLVM's default.
constexpr unsigned largestCopiedHeader = 16;
constexpr unsigned loopsBetweenStops = 16;

}  // namespace

void rotateLoops(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  llvm::LoopInfo& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  const llvm::TargetTransformInfo& costs = analyses.getResult<llvm::TargetIRAnalysis>(function);
  llvm::AssumptionCache& assumptions = analyses.getResult<llvm::AssumptionAnalysis>(function);
  const llvm::SimplifyQuery query(function.getDataLayout());
  // Inner loops first, and siblings in the order of the program.
  const auto order = loops.getLoopsInReverseSiblingPreorder();
  for (llvm::Loop* loop : llvm::reverse(order)) {
    llvm::LoopRotation(loop, &loops, &costs, &assumptions, nullptr, nullptr, nullptr, query,
                       /*RotationOnly=*/false, largestCopiedHeader, /*IsUtilMode=*/false);
  }
}

void addSearchStops(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  unsigned count = 0;
  for (const llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    llvm::BasicBlock* before = loop->getLoopPreheader();
    if (before != nullptr && ++count % loopsBetweenStops == 0)
      llvm::IRBuilder<>(before->getTerminator()).CreateIntrinsic(llvm::Intrinsic::sideeffect, {});
  }
}

void removeSearchStops(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sideeffect)
        instruction.eraseFromParent();
    }
  }
}

}  // namespace scoria::clc
