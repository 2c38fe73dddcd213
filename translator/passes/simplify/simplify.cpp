#include "translator/passes/simplify/simplify.hpp"

#include <algorithm>

#include "translator/ir/control_flow.hpp"
#include "translator/ir/pointer_table.hpp"
#include "translator/passes/simplify/rules.hpp"
#include "translator/passes/simplify/simplifier.hpp"
#include "translator/passes/simplify/ssa_builder.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// One round does nearly everything; another is needed for each loop that a fact has to travel round.
constexpr unsigned mostRounds = 8;

Value* fold(Instruction& it, KnownBits& known) {
  Builder b(&it);
  for (const auto rule :
       {foldConstants, foldArithmetic, foldLogic, foldConversions, foldPointers, narrowTo32Bits}) {
    if (Value* plainer = rule(b, it, known)) return plainer;
  }
  return nullptr;
}

/// Erases the pure instructions that only a dead one used, so that the rules can count uses.
void eraseWithOperands(Instruction& dead) {
  std::vector<Instruction*> work{&dead};
  while (!work.empty()) {
    Instruction* it = work.back();
    work.pop_back();
    if (it->block() == nullptr || !it->uses().empty()) continue;
    for (Value* operand : it->operands()) {
      auto* source = operand->as<Instruction>();
      if (source != nullptr && source->isPure()) work.push_back(source);
    }
    it->erase();
  }
}

/// The pure instructions seen so far on a walk down the dominator tree.
class AvailableValues {
 public:
  explicit AvailableValues(const Dominators& dominators) : dominators_(dominators) {}

  /// An earlier instruction that computes the same; failing that, this one becomes available.
  Instruction* findOrAdd(Instruction& it) {
    Instruction*& entry = byHash_[hashOf(it)];
    if (entry != nullptr && entry != &it && entry->block() != nullptr && areAlike(*entry, it) &&
        dominators_.dominates(entry->block(), it.block())) {
      return entry;
    }
    entry = &it;
    return nullptr;
  }

 private:
  static uint64_t hashOf(const Instruction& it) {
    uint64_t hash = uint64_t{it.type().key()} << 32 | uint64_t{it.flags} << 8 | literalOf(it.op);
    const auto mix = [&](uint64_t word) { hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + word; };
    for (uint64_t literal : it.literals) mix(literal);
    if (hasTrait(it.op, trait::Commutative)) {
      mix(std::min(it.operand(0)->id(), it.operand(1)->id()));
      mix(std::max(it.operand(0)->id(), it.operand(1)->id()));
    } else {
      for (const Value* operand : it.operands()) mix(operand->id());
    }
    return hash;
  }

  static bool areAlike(const Instruction& a, const Instruction& b) {
    if (a.op != b.op || a.type() != b.type() || a.flags != b.flags || a.literals != b.literals) return false;
    return a.operands() == b.operands() || (hasTrait(a.op, trait::Commutative) &&
                                            a.operand(0) == b.operand(1) && a.operand(1) == b.operand(0));
  }

  const Dominators& dominators_;
  PointerTable<Instruction> byHash_;
};

/// Only to a value that comes earlier: in a cycle that has just been cut off, another could define itself.
Value* foldPhi(const Instruction& phi, const Dominators& dominators) {
  Value* sole = soleIncoming(phi);
  const Instruction* computed = sole != nullptr ? sole->as<Instruction>() : nullptr;
  return computed == nullptr || dominators.indexOf(computed->block()) < dominators.indexOf(phi.block())
             ? sole
             : nullptr;
}

bool isEntered(const Block& block, const Dominators& dominators) {
  return std::ranges::any_of(block.uses(), [&](const Use& use) {
    return use.user->op != Op::Phi && !dominators.dominates(&block, use.user->block());
  });
}

/// Cuts the edges out of a block that has lost all those into it, so that what follows folds in this round.
void abandon(Block& block) {
  for (Block* successor : block.successors()) {
    for (Instruction* phi : successor->phis()) phi->removeIncoming(&block);
  }
  block.terminator()->erase();
  Builder(&block).emit(Op::Unreachable, voidType);
}

}  // namespace

bool Simplifier::isPure(const Instruction& it) const {
  if (it.op == Op::Call) return pureFunctions_.contains(it.callee());
  if (it.op != Op::Load) return it.isPure();
  return !it.has(Flag::Volatile) &&
         (it.has(Flag::ReadOnly) || it.operand(0)->type().space == Space::Constant);
}

bool Simplifier::foldAndMerge(Function& function) {
  const Dominators dominators(function);
  function.keepBlocks(dominators.order());
  AvailableValues available(dominators);
  bool needsAnotherRound = false;
  std::vector<Block*> stack{function.entry()};
  while (!stack.empty()) {
    Block& block = *stack.back();
    stack.pop_back();
    stack.insert(stack.end(), dominators.children(&block).rbegin(), dominators.children(&block).rend());
    if (&block != function.entry() && !isEntered(block, dominators)) {
      abandon(block);
      continue;
    }

    // What a rule builds stands before the instruction and is visited next.
    std::vector<Instruction*> work;
    for (Instruction* it = block.terminator()->previous(); it != nullptr; it = it->previous())
      work.push_back(it);
    while (!work.empty()) {
      Instruction* it = work.back();
      work.pop_back();
      if (it->block() == nullptr) continue;
      const Instruction* before = it->previous();
      Value* replacement = it->op == Op::Phi ? foldPhi(*it, dominators) : fold(*it, known_);
      for (Instruction* built = it->previous(); built != before; built = built->previous())
        work.push_back(built);
      if (replacement == nullptr && isPure(*it)) replacement = available.findOrAdd(*it);
      if (replacement == nullptr) continue;
      it->replaceAllUsesWith(replacement);
      eraseWithOperands(*it);
    }
    needsAnotherRound |= foldBranch(*block.terminator());
  }
  for (const Block* block : dominators.order()) {
    for (const Instruction* at = block->first(); at->op == Op::Phi; at = at->next()) {
      needsAnotherRound = needsAnotherRound || soleIncoming(*at) != nullptr;
    }
  }
  return needsAnotherRound;
}

void Simplifier::run(Function& function) {
  if (function.blocks().empty()) return;
  for (unsigned round = 0; round < mostRounds; ++round) {
    const bool hasFolded = foldAndMerge(function);
    if (hasFolded) {
      removeUnreachableBlocks(function);
      removeTrivialPhis(function);
    }
    removeDeadCode(function);
    if (!mergeBlocks(function) && !hasFolded) break;
  }
  bool isAllPure = true;
  forEachInstruction(function, [&](const Instruction& it) {
    isAllPure &= it.isTerminator() || it.op == Op::Phi || isPure(it);
  });
  if (isAllPure) pureFunctions_.insert(&function);
}

Constant* foldConstant(Instruction& instruction) {
  KnownBits known({});
  Builder b(&instruction);
  for (const auto rule : {foldConstants, foldConversions}) {
    if (Value* result = rule(b, instruction, known)) return result->as<Constant>();
  }
  return nullptr;
}

void simplify(Translation& translation) {
  Simplifier simplifier(translation.kernel);
  Module& module = translation.module;
  Function* kernel = module.kernel();
  for (Function* function : kernel != nullptr ? calleesFirst(kernel) : module.functions())
    simplifier.run(*function);
  if (kernel != nullptr) removeUnusedGlobals(module);
}

}  // namespace scoria::translator
