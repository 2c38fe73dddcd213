#include "translator/passes/structure/structure.hpp"

#include <algorithm>
#include <unordered_set>

#include "translator/ir/builder.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/passes/legalize/opaque.hpp"
#include "translator/passes/simplify/ssa_builder.hpp"
#include "translator/passes/structure/layout.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// An address cannot pass through a phi, so each block that uses one computes it.
void localizeAddresses(Function& function) {
  forEachInstruction(function, [](Instruction& user) {
    if (user.op == Op::Phi || user.operands().empty()) return;
    Instruction* address = user.operand(0)->as<Instruction>();
    if (address == nullptr || address->block() == user.block()) return;
    if (address->op != Op::Element && address->op != Op::IntToPtr) return;
    user.setOperand(0, Builder(&user).emitLike(*address, address->type(), address->operands()));
    if (address->uses().empty()) address->erase();
  });
}

/// A return may stand at any depth, so the paths to a block that only returns need not meet.
void copyBareReturns(Function& function) {
  for (Block* block : std::vector<Block*>(function.blocks())) {
    const Instruction* last = block->terminator();
    if (block->firstAfterPhis() != last || (last->op != Op::Return && last->op != Op::Unreachable)) continue;
    const std::vector<Block*> predecessors = block->predecessors();
    if (predecessors.size() < 2) continue;
    const Instruction* phi = last->operands().empty() ? nullptr : last->operand(0)->as(Op::Phi);
    for (size_t i = 0; i < predecessors.size(); ++i) {
      const bool varies = phi != nullptr && phi->block() == block;
      Block* copy = function.addBlock();
      Instruction* twin = Builder(copy).emitLike(*last, voidType, last->operands());
      if (varies) twin->setOperand(0, phi->incomingValue(i));
      (varies ? phi->incomingBlock(i) : predecessors[i])->redirect(block, copy);
    }
  }
}

/// Gives a loop whose exits are all within one selection another at its start, which is never taken. Lavapipe
/// (Mesa 25.0) would use that selection's values behind the loop, though it makes the selection one that may
/// be skipped, and LLVM then crashes or loses them.
void addOuterExits(Function& function) {
  const Dominators dominators(function);
  for (Block* header : function.blocks()) {
    const Block* latch = header->continueTarget;
    if (latch == nullptr || !dominators.isReachable(latch) || !dominators.isReachable(header->merge))
      continue;
    // Mesa itself puts a continue block that has several predecessors into a selection.
    const Block* aboveExits = dominators.parent(header->merge);
    if (aboveExits == latch ? latch->predecessors().size() == 1 : dominators.dominates(aboveExits, latch))
      continue;
    Instruction* start = header->terminator();
    Builder b(start);
    // Each has its own test, or an outer one would decide it.
    Value* never = b.compareWith(Op::IEqual, opaqueZero(b, i32), header->number() + 1);
    b.branchIf(never, header->merge, start->operand(0)->as<Block>());
    start->erase();
  }
}

/// Joins each block to its only predecessor, unless the structure needs them apart.
void joinStraightLines(Function& function) {
  std::unordered_set<const Block*> named;
  for (const Block* block : function.blocks()) {
    named.insert({block->merge, block->continueTarget});
    if (block->terminator() == nullptr || block->terminator()->op != Op::Switch) continue;
    for (const Block* target : block->successors()) named.insert(target);
  }
  for (Block* block : reversePostOrder(function)) {
    while (block->terminator() != nullptr && block->terminator()->op == Op::Branch &&
           block->merge == nullptr) {
      Block* next = block->terminator()->operand(0)->as<Block>();
      if (named.contains(next) || next->continueTarget != nullptr) break;
      block->terminator()->erase();
      for (Instruction* instruction : *next) instruction->moveTo(block);
      next->replaceAllUsesWith(block);
      block->merge = next->merge;
    }
  }
  std::vector<Block*> kept = function.blocks();
  std::erase_if(kept, [](const Block* block) { return block->first() == nullptr; });
  function.keepBlocks(std::move(kept));
}

/// Moves the test that ends a loop's body into its empty continue block, which makes it a do-while loop.
/// NVIDIA's driver (580) rotates a loop that ends with a break instead, which doubles its code, and can then
/// give the unrolled copies wrong addresses.
void testInContinueBlocks(Function& function) {
  for (Block* header : function.blocks()) {
    Block* latch = header->continueTarget;
    if (latch == nullptr || latch->first()->op != Op::Branch) continue;
    const std::vector<Block*> before = latch->predecessors();
    if (before.size() != 1 || before[0]->merge != nullptr) continue;
    Instruction* test = before[0]->terminator();
    if (test->op != Op::BranchConditional || std::ranges::count(test->operands(), header->merge) == 0)
      continue;
    latch->first()->erase();
    test->moveTo(latch);
    latch->redirect(latch, header);
    header->merge->renamePredecessor(before[0], latch);
    Builder(before[0]).branch(latch);
  }
}

/// Tests a condition itself rather than its negation.
void dropNegations(Function& function) {
  for (Block* block : function.blocks()) {
    Instruction* branch = block->terminator();
    Instruction* negation =
        branch->op == Op::BranchConditional ? branch->operand(0)->as(Op::LogicalNot) : nullptr;
    if (negation == nullptr) continue;
    branch->setOperands({negation->operand(0), branch->operand(2), branch->operand(1)});
    if (negation->uses().empty()) negation->erase();
  }
}

void structure(Function& function, const Target& target,
               const std::function<bool(const Block&)>& isConvergent) {
  removeUnreachableBlocks(function);
  if (function.blocks().size() <= 1) return;
  localizeAddresses(function);
  copyBareReturns(function);
  removeUnreachableBlocks(function);

  LoopNest nest(function, isConvergent);
  absorbExitPaths(nest);
  const Regions regions(nest);
  const Layout layout = layOut(nest, regions);
  if (!target.has(Feature::SoundOptimizer)) addOuterExits(function);
  mendValues(nest, regions, layout);
  for (Instruction* former : layout.formerTerminators) former->erase();
  removeTrivialPhis(function);
  joinStraightLines(function);
  testInContinueBlocks(function);
  dropNegations(function);
}

}  // namespace

void structureControlFlow(Translation& translation) {
  std::unordered_set<const Function*> convergentFunctions;
  const auto isConvergent = [&](const Block& block) {
    for (const Instruction* instruction : block) {
      if (hasTrait(instruction->op, trait::Convergent)) return true;
      if (instruction->op == Op::Call && convergentFunctions.contains(instruction->callee())) return true;
    }
    return false;
  };
  for (Function* function : calleesFirst(translation.module.kernel())) {
    structure(*function, translation.target, isConvergent);
    const std::vector<Block*>& blocks = function->blocks();
    if (std::any_of(blocks.begin(), blocks.end(), [&](const Block* block) { return isConvergent(*block); })) {
      convergentFunctions.insert(function);
    }
  }
}

}  // namespace scoria::translator
