#include "translator/frontend/clc/loop_exits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include <algorithm>

#include "translator/frontend/clc/operation.hpp"

namespace scoria::clc {
namespace {

using llvm::BasicBlock;
using Functions = llvm::SetVector<llvm::Function*>;

bool seesWhoIsActive(const llvm::CallInst& call) {
  const Operation operation = operationOf(call);
  return operation.effects == Effects::Collective &&
         llvm::is_contained({spv::CapabilityGroupNonUniform, spv::CapabilityGroupNonUniformVote,
                             spv::CapabilityGroupNonUniformBallot, spv::CapabilityGroupNonUniformArithmetic,
                             spv::CapabilityGroupNonUniformClustered},
                            operation.capability);
}

/// The operations whose results depend on which work-items are active, and all that call them.
Functions nonUniformFunctions(llvm::Module& module) {
  Functions found;
  for (llvm::Function& function : module) {
    if (isOperation(function) && !function.use_empty() &&
        seesWhoIsActive(*llvm::cast<llvm::CallInst>(function.user_back())))
      found.insert(&function);
  }
  for (size_t i = 0; i < found.size(); ++i) {
    for (llvm::User* user : found[i]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) found.insert(call->getFunction());
    }
  }
  return found;
}

/// The blocks that lie among a loop's own but may never go round again, each with its innermost loop's
/// header. That includes those of a branch before an exit, which the optimiser may find to be always taken.
llvm::DenseMap<BasicBlock*, BasicBlock*> waysOut(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  llvm::DenseMap<BasicBlock*, BasicBlock*> headers;
  for (BasicBlock& header : function) {
    if (!loops.isLoopHeader(&header) || !header.phis().empty()) continue;
    const llvm::Loop& loop = *loops.getLoopFor(&header);
    unsigned left = loop.getNumBlocks();
    llvm::SmallVector<BasicBlock*> among;
    size_t beforeExit = 0;
    for (BasicBlock* block = &header; block != nullptr; block = block->getNextNode()) {
      if (!dominators.isReachableFromEntry(block) || !dominators.dominates(&header, block)) continue;
      among.push_back(block);
      if (loop.contains(block) && --left == 0) break;
      if (!loop.contains(block) || loop.isLoopExiting(block)) beforeExit = among.size();
    }
    // A goto has entered the loop in its middle, so the search ran past its end.
    if (left != 0) continue;
    for (BasicBlock* block : llvm::ArrayRef(among).take_front(beforeExit)) {
      if (!dominators.dominates(block, among.back())) headers[block] = &header;
    }
  }
  return headers;
}

/// The branch is never taken, but no optimiser of control flow can tell.
void branchBackAfter(llvm::Instruction& call, BasicBlock* header) {
  BasicBlock* block = call.getParent();
  BasicBlock* rest = block->splitBasicBlock(call.getNextNode());
  block->getTerminator()->eraseFromParent();
  Builder b(block);
  llvm::Value* never = emit(b, {spv::OpGroupNonUniformAny,
                                b.getInt1Ty(),
                                {b.getInt32(spv::ScopeSubgroup), b.getFalse()},
                                Effects::Collective,
                                spv::CapabilityGroupNonUniformVote});
  b.CreateCondBr(never, header, rest);
}

/// Several ways back to one header could be a nest of loops, in which some work-items run ahead.
void joinBackEdges(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops)
    llvm::simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
}

}  // namespace

void keepSubGroupCallsInLoops(llvm::Module& module) {
  const Functions nonUniform = nonUniformFunctions(module);
  const auto isNonUniformCall = [&](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call != nullptr && nonUniform.contains(call->getCalledFunction());
  };
  for (llvm::Function* function : nonUniform) {
    if (function->isDeclaration()) continue;
    const auto headers = waysOut(*function);
    for (BasicBlock& block : *function) {
      BasicBlock* header = headers.lookup(&block);
      if (header == nullptr) continue;
      const auto last = std::find_if(block.rbegin(), block.rend(), isNonUniformCall);
      if (last != block.rend()) branchBackAfter(*last, header);
    }
    joinBackEdges(*function);
  }
}

}  // namespace scoria::clc
