#include <algorithm>

#include "translator/ir/control_flow.hpp"
#include "translator/passes/simplify/rules.hpp"
#include "translator/passes/simplify/simplifier.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// A block where more paths than this meet keeps its empty predecessors, since comparing phis takes a search.
constexpr size_t widestPhi = 64;

Value* knownTarget(const Instruction& it) {
  const List<Value*> operands = it.operands();
  const auto isFirst = [&](const Value* target) { return target == operands[1]; };
  if (operands[0]->isUndefined() || std::all_of(operands.begin() + 2, operands.end(), isFirst))
    return operands[1];
  const std::optional<uint64_t> selector = uniformBits(operands[0]);
  if (!selector) return nullptr;
  if (it.op == Op::BranchConditional) return operands[2 - *selector];
  const uint64_t mask = operands[0]->type().laneMask();
  const auto match =
      std::ranges::find_if(it.literals, [&](uint64_t bits) { return (bits & mask) == *selector; });
  return operands[match == it.literals.end() ? 1 : 2 + (match - it.literals.begin())];
}

/// The one terminator that goes to the block, if it is the only one.
Instruction* soleEntrance(const Block& block) {
  Instruction* sole = nullptr;
  for (const Use& use : block.uses()) {
    if (use.user->op == Op::Phi || use.user == sole) continue;
    if (sole != nullptr) return nullptr;
    sole = use.user;
  }
  return sole;
}

void absorbSuccessors(Block& block) {
  while (block.terminator()->op == Op::Branch) {
    Block* next = block.terminator()->operand(0)->as<Block>();
    if (next == &block || soleEntrance(*next) == nullptr) return;
    for (Instruction* phi : next->phis()) phi->replaceWith(phi->incomingValue(0));
    block.terminator()->erase();
    for (Instruction* instruction : *next) instruction->moveTo(&block);
    next->replaceAllUsesWith(&block);
  }
}

/// Lets the one predecessor of an empty block go straight to its successor.
void bypass(Block& block) {
  const Instruction* entrance = block.first()->op == Op::Branch ? soleEntrance(block) : nullptr;
  if (entrance == nullptr || entrance->block() == &block) return;
  Block* before = entrance->block();
  Block* after = block.first()->operand(0)->as<Block>();
  const std::vector<Instruction*> phis = after->phis();
  if (!phis.empty() && phis[0]->incomingCount() > widestPhi) return;
  if (!phis.empty() && phis[0]->incomingFrom(before) != nullptr) {
    const auto agrees = [&](const Instruction* phi) {
      return phi->incomingFrom(before) == phi->incomingFrom(&block);
    };
    if (!std::ranges::all_of(phis, agrees)) return;
    for (Instruction* phi : phis) phi->removeIncoming(&block);
  }
  after->renamePredecessor(&block, before);
  block.replaceAllUsesWith(after);
  block.first()->erase();
}

}  // namespace

bool foldBranch(Instruction& terminator) {
  if (terminator.op != Op::BranchConditional && terminator.op != Op::Switch) return false;
  Value* target = knownTarget(terminator);
  if (target == nullptr) {
    if (const Instruction* negation = terminator.operand(0)->as(Op::LogicalNot)) {
      terminator.setOperands({negation->operand(0), terminator.operand(2), terminator.operand(1)});
    }
    return false;
  }
  Block* block = terminator.block();
  for (Block* successor : block->successors()) {
    if (successor == target) continue;
    for (Instruction* phi : successor->phis()) phi->removeIncoming(block);
  }
  terminator.erase();
  Builder(block).branch(target->as<Block>());
  return true;
}

bool mergeBlocks(Function& function) {
  if (function.blocks().size() == 1) return false;
  removeUnreachableBlocks(function);
  bool changed = false;
  // Last first, so that a nest of empty selections goes in one sweep.
  for (size_t i = function.blocks().size(); i-- > 0;) {
    Block& block = *function.blocks()[i];
    changed |= foldBranch(*block.terminator()) || flattenSwitch(*block.terminator());
    if (i > 0) bypass(block);
  }
  for (Block* block : function.blocks()) {
    if (block->first() != nullptr) absorbSuccessors(*block);
  }
  removeUnreachableBlocks(function);
  return changed;
}

}  // namespace scoria::translator
