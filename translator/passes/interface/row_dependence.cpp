#include "translator/passes/interface/row_dependence.hpp"

#include <algorithm>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <utility>

namespace scoria::translator {

using namespace ir;

bool isRowId(const Instruction& instruction) {
  if (instruction.op != Op::Input) return false;
  const auto builtIn = instruction.literal<spv::BuiltIn>(0);
  const bool hasAxes =
      builtIn == spv::BuiltIn::LocalInvocationId || builtIn == spv::BuiltIn::GlobalInvocationId;
  return hasAxes ? instruction.literals[1] == 1 : builtIn == spv::BuiltIn::LocalInvocationIndex;
}

RowDependence::RowDependence(const Dominators& dominators) : dominators_(dominators) {
  for (const Block* block : dominators.order()) {
    for (const Instruction* it : *block) {
      if (isRowId(*it)) mark(it);
    }
  }
  while (!pending_.empty()) {
    const Instruction* it = pending_.back();
    pending_.pop_back();
    for (const Use& use : it->uses()) mark(use.user);
    const auto isHead = [&](const Detour& detour) { return detour.head == it->block(); };
    if (it->isTerminator() && !isInDetour(it->block()) && std::ranges::none_of(detours_, isHead))
      enclose(it->block());
  }
}

void RowDependence::mark(const Instruction* instruction) {
  if (!std::exchange(varies_[instruction], true)) pending_.push_back(instruction);
}

/// A detour from the entry can take in the whole function, so the search ends.
void RowDependence::enclose(Block* branching) {
  Detour detour{.head = branching};
  while (isInDetour(detour.head) || !grow(detour, branching))
    detour = {.head = dominators_.parent(detour.head)};

  for (const Block* block : detour.blocks) {
    headOf_[block] = detour.head;
    for (const Instruction* it : *block) mark(it);
  }
  if (detour.exit != nullptr) {
    for (const Instruction* phi : detour.exit->phis()) mark(phi);
  }
  std::erase_if(detours_, [&](const Detour& old) { return old.head == detour.head || isInDetour(old.head); });
  detours_.push_back(std::move(detour));
}

/// Takes in the blocks after the head, earliest first, until one way out is left. It fails at a block that
/// can be reached without the head, and at the head itself.
bool RowDependence::grow(Detour& detour, const Block* branching) const {
  const std::vector<Block*>& order = dominators_.order();
  const size_t returning = order.size();
  std::set<size_t> taken;
  std::set<size_t> waysOut;
  const auto leave = [&](const Block* block) {
    if (block->terminator()->op == Op::Return) waysOut.insert(returning);
    for (const Block* next : block->successors()) {
      if (!taken.contains(dominators_.indexOf(next))) waysOut.insert(dominators_.indexOf(next));
    }
  };
  for (leave(detour.head); !waysOut.empty() && *waysOut.begin() != returning;) {
    Block* next = order[*waysOut.begin()];
    if (waysOut.size() == 1 && isWhole(detour, branching)) {
      detour.exit = next;
      return true;
    }
    if (next == detour.head || !dominators_.dominates(detour.head, next)) return false;
    taken.insert(waysOut.extract(waysOut.begin()));
    detour.blocks.push_back(next);
    leave(next);
  }
  return isWhole(detour, branching);
}

/// Whether it has the branch, no other entrance, and all of each earlier detour that it has any of.
bool RowDependence::isWhole(const Detour& detour, const Block* branching) const {
  std::set<const Block*> members(detour.blocks.begin(), detour.blocks.end());
  members.insert(detour.head);
  const auto isMember = [&](const Block* block) { return members.contains(block); };
  const auto isSealed = [&](const Block* block) {
    return std::ranges::all_of(block->predecessors(), isMember);
  };
  const auto isUncut = [&](const Detour& old) {
    return !isMember(old.head) || std::ranges::all_of(old.blocks, isMember);
  };
  return isMember(branching) && std::ranges::all_of(detour.blocks, isSealed) &&
         std::ranges::all_of(detours_, isUncut);
}

}  // namespace scoria::translator
