#include "translator/frontend/clc/promote_scalars.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "translator/ir/ssa_variables.hpp"

namespace scoria::clc {
namespace {

using Blocks = std::vector<llvm::BasicBlock*>;

struct Access {
  llvm::Instruction* instruction;
  uint32_t block;
};

bool isScalarVariable(const llvm::AllocaInst& variable) {
  const llvm::Type* type = variable.getAllocatedType();
  return !type->isAggregateType() && llvm::all_of(variable.uses(), [&](const llvm::Use& use) {
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    const bool isAddress =
        llvm::isa<llvm::LoadInst>(user) ||
        (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
    return isAddress && !user->isVolatile() && llvm::getLoadStoreType(user) == type;
  });
}

class Promoter : ir::SsaVariables<llvm::Value> {
 public:
  explicit Promoter(const Blocks& order) : SsaVariables(graphOf(order)), order_(order) {}

  /// The accesses are in the order of their blocks.
  void promote(llvm::AllocaInst& variable, llvm::ArrayRef<Access> accesses) {
    type_ = variable.getAllocatedType();
    start(0);
    for (const auto& [access, block] : accesses) {
      if (llvm::isa<llvm::StoreInst>(access)) assign(block, access->getOperand(0));
    }
    llvm::SmallVector<llvm::Value*> held;
    for (size_t i = 0; i < accesses.size(); ++i) {
      const auto& [access, block] = accesses[i];
      const bool follows = i > 0 && accesses[i - 1].block == block;
      held.push_back(llvm::isa<llvm::StoreInst>(access) ? access->getOperand(0)
                     : follows                          ? held.back()
                                                        : valueAtStart(block));
    }
    // Last first, since what is held may be an earlier load.
    for (size_t i = accesses.size(); i-- > 0;) {
      llvm::Instruction* access = accesses[i].instruction;
      if (llvm::isa<llvm::LoadInst>(access)) access->replaceAllUsesWith(held[i]);
      access->eraseFromParent();
    }
    variable.eraseFromParent();
  }

 private:
  static std::vector<Edges> graphOf(const Blocks& order) {
    llvm::Function& function = *order.front()->getParent();
    const llvm::DominatorTree dominators(function);
    std::vector<uint32_t> positions(function.getMaxBlockNumber());
    for (uint32_t i = 0; i < order.size(); ++i) positions[order[i]->getNumber()] = i;
    std::vector<Edges> graph(order.size());
    for (uint32_t i = 0; i < order.size(); ++i) {
      for (const llvm::BasicBlock* next : llvm::successors(order[i]))
        graph[positions[next->getNumber()]].predecessors.push_back(i);
      if (i > 0) graph[i].parent = positions[dominators[order[i]]->getIDom()->getBlock()->getNumber()];
    }
    return graph;
  }

  llvm::Value* undefined() override { return llvm::UndefValue::get(type_); }
  llvm::Value* addPhi(uint32_t block) override {
    return llvm::PHINode::Create(type_, 2, "", order_[block]->begin());
  }
  void addIncoming(llvm::Value* phi, llvm::Value* value, uint32_t from) override {
    llvm::cast<llvm::PHINode>(phi)->addIncoming(value, order_[from]);
  }

  const Blocks& order_;
  llvm::Type* type_ = nullptr;
};

}  // namespace

void promoteScalars(llvm::Function& function) {
  llvm::EliminateUnreachableBlocks(function);
  llvm::MapVector<llvm::Value*, llvm::SmallVector<Access, 4>> variables;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && isScalarVariable(*variable)) variables.try_emplace(&instruction);
  }
  if (variables.empty()) return;
  const llvm::ReversePostOrderTraversal<llvm::Function*> traversal(&function);
  const Blocks order(traversal.begin(), traversal.end());
  for (uint32_t block = 0; block < order.size(); ++block) {
    for (llvm::Instruction& instruction : *order[block]) {
      llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
      if (const auto found = variables.find(address); found != variables.end())
        found->second.push_back({&instruction, block});
    }
  }
  Promoter promoter(order);
  for (const auto& [variable, accesses] : variables)
    promoter.promote(*llvm::cast<llvm::AllocaInst>(variable), accesses);
}

}  // namespace scoria::clc
