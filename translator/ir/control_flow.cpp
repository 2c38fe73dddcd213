#include "translator/ir/control_flow.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "translator/error.hpp"
#include "translator/ir/builder.hpp"
#include "translator/ir/post_order.hpp"

namespace scoria::ir {
namespace {

/// Block::successors without an allocation, but for a switch. A block may come twice.
void appendSuccessors(const Block& block, std::vector<Block*>& list) {
  const Instruction* last = block.terminator();
  if (last == nullptr) return;
  if (last->op == Op::Switch) {
    std::ranges::copy(block.successors(), std::back_inserter(list));
    return;
  }
  for (Value* operand : last->operands()) {
    if (auto* successor = operand->as<Block>()) list.push_back(successor);
  }
}

}  // namespace

std::vector<Block*> reversePostOrder(const Function& function) {
  if (function.blocks().empty()) return {};
  // Nearly every pass starts here, so this is postOrder without its hash set and its list for each node.
  const auto [lowest, highest] = std::ranges::minmax(function.blocks(), {}, &Block::id);
  std::vector<bool> seen(highest->id() - lowest->id() + 1);
  std::vector<Block*> order;
  std::vector<Block*> open;
  std::vector<Block*> pending{function.entry()};  // Null closes the last of `open`.
  while (!pending.empty()) {
    Block* block = pending.back();
    pending.pop_back();
    if (block == nullptr) {
      order.push_back(open.back());
      open.pop_back();
    } else if (!seen[block->id() - lowest->id()]) {
      seen[block->id() - lowest->id()] = true;
      open.push_back(block);
      pending.push_back(nullptr);
      appendSuccessors(*block, pending);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

void removeUnreachableBlocks(Function& function) { function.keepBlocks(reversePostOrder(function)); }

std::vector<Function*> calleesFirst(Function* root) {
  return calleesFirst(root, [](Function* function) {
    std::vector<Function*> found;
    forEachInstruction(*function, [&](Instruction& instruction) {
      if (instruction.op == Op::Call) found.push_back(instruction.callee());
    });
    return found;
  });
}

std::vector<Function*> calleesFirst(Function* root,
                                    const std::function<std::vector<Function*>(Function*)>& calleesOf) {
  std::unordered_map<Function*, std::vector<Function*>> callees;
  const std::vector<Function*> order =
      postOrder(root, [&](Function* function) { return callees[function] = calleesOf(function); });
  std::unordered_set<Function*> placed;
  for (Function* function : order) {
    for (Function* callee : callees[function]) {
      if (placed.contains(callee)) continue;
      throw translator::Error("recursion is not allowed: function '" + callee->name + "' calls itself" +
                              (callee == function ? "" : " through '" + function->name + "'"));
    }
    placed.insert(function);
  }
  return order;
}

// Cooper, Harvey and Kennedy's iteration, on positions in reverse post-order.
Dominators::Dominators(const Function& function) : order_(reversePostOrder(function)), nodes_(order_.size()) {
  const auto count = static_cast<uint32_t>(order_.size());
  index_.reserve(count);
  for (uint32_t i = 0; i < count; ++i) index_.emplace(order_[i], i);
  std::vector<std::vector<uint32_t>> predecessors(count);
  for (uint32_t i = count; i-- > 0;) {
    for (Block* successor : order_[i]->successors()) predecessors[indexOf(successor)].push_back(i);
  }

  constexpr uint32_t unknown = ~0U;
  for (uint32_t i = 1; i < count; ++i) nodes_[i].parent = unknown;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 1; i < count; ++i) {
      uint32_t common = unknown;
      for (uint32_t other : predecessors[i]) {
        if (nodes_[other].parent == unknown) continue;
        if (common == unknown) common = other;
        while (common != other) {
          uint32_t& deeper = common > other ? common : other;
          deeper = nodes_[deeper].parent;
        }
      }
      changed |= std::exchange(nodes_[i].parent, common) != common;
    }
  }

  for (uint32_t i = count; i-- > 1;) nodes_[nodes_[i].parent].subtreeSize += nodes_[i].subtreeSize;
  std::vector<uint32_t> numbered(count, 1);
  for (uint32_t i = 1; i < count; ++i) {
    const uint32_t parent = nodes_[i].parent;
    nodes_[parent].children.push_back(order_[i]);
    nodes_[i].firstNumber = nodes_[parent].firstNumber + numbered[parent];
    numbered[parent] += nodes_[i].subtreeSize;
  }
}

Block* Dominators::parent(const Block* block) const {
  const uint32_t index = indexOf(block);
  return index == 0 ? nullptr : order_[nodes_[index].parent];
}

bool Dominators::dominates(const Block* above, const Block* below) const {
  const Node& root = nodes_[indexOf(above)];
  return nodes_[indexOf(below)].firstNumber - root.firstNumber < root.subtreeSize;
}

}  // namespace scoria::ir
