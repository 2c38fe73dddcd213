#include "translator/frontend/clc/wide_joins.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace scoria::clc {

void groupWideJoins(llvm::Function& function) {
  constexpr size_t groupSize = 128;
  for (llvm::BasicBlock& join : function) {
    if (!join.hasNPredecessorsOrMore(2 * groupSize)) continue;
    llvm::SmallVector<llvm::BasicBlock*> paths;
    for (llvm::BasicBlock* before : llvm::predecessors(&join)) {
      // An edge back to a loop's header carries the loop's hints.
      const llvm::Instruction* last = before->getTerminator();
      if (llvm::isa<llvm::BranchInst>(last) && last->getNumSuccessors() == 1 &&
          !last->hasMetadataOtherThanDebugLoc())
        paths.push_back(before);
    }
    for (llvm::ArrayRef rest = paths; rest.size() > groupSize; rest = rest.drop_front(groupSize))
      llvm::SplitBlockPredecessors(&join, rest.take_front(groupSize), "");
  }
}

}  // namespace scoria::clc
