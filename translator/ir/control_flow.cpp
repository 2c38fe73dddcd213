#include "translator/ir/control_flow.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "translator/error.hpp"
#include "translator/ir/builder.hpp"
#include "translator/ir/immediate_dominators.hpp"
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
  std::vector<bool> seen(function.blockBound());
  std::vector<Block*> order;
  order.reserve(function.blocks().size());
  std::vector<Block*> open;
  std::vector<Block*> pending{function.entry()};  // Null closes the last of `open`.
  while (!pending.empty()) {
    Block* block = pending.back();
    pending.pop_back();
    if (block == nullptr) {
      order.push_back(open.back());
      open.pop_back();
    } else if (!seen[block->number()]) {
      seen[block->number()] = true;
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
  // Most kernels end up alone, and then need no search.
  const std::vector<Function*>& all = root->module().functions();
  if (std::ranges::all_of(all, [](const Function* function) { return function->uses().empty(); }))
    return {root};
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

Dominators::Dominators(const Function& function)
    : order_(reversePostOrder(function)),
      indices_(function.blockBound(), unreached),
      children_(order_.size()),
      nodes_(order_.size()) {
  const auto count = static_cast<uint32_t>(order_.size());
  for (uint32_t i = 0; i < count; ++i) indices_[order_[i]->number()] = i;
  findParents();

  for (uint32_t i = count; i-- > 1;) {
    nodes_[nodes_[i].parent].subtreeSize += nodes_[i].subtreeSize;
    ++nodes_[nodes_[i].parent].childCount;
  }
  for (uint32_t i = 1; i < count; ++i)
    nodes_[i].firstChild = nodes_[i - 1].firstChild + std::exchange(nodes_[i - 1].childCount, 0);
  std::vector<uint32_t> numbered(count, 1);
  for (uint32_t i = 1; i < count; ++i) {
    Node& parent = nodes_[nodes_[i].parent];
    children_[parent.firstChild + parent.childCount++] = order_[i];
    nodes_[i].firstNumber = parent.firstNumber + numbered[nodes_[i].parent];
    numbered[nodes_[i].parent] += nodes_[i].subtreeSize;
  }
}

void Dominators::findParents() {
  const auto count = static_cast<uint32_t>(order_.size());
  std::vector<GraphEdge> edges;
  std::vector<Block*> successors;
  for (uint32_t i = 0; i < count; ++i) {
    successors.clear();
    appendSuccessors(*order_[i], successors);
    for (const Block* successor : successors) edges.push_back({i, indexOf(successor)});
  }
  const std::vector<uint32_t> parents = immediateDominators(count, edges);
  for (uint32_t i = 0; i < count; ++i) nodes_[i].parent = parents[i];
}

std::span<Block* const> Dominators::children(const Block* block) const {
  const Node& node = nodes_.at(indexOf(block));
  return std::span(children_).subspan(node.firstChild, node.childCount);
}

Block* Dominators::parent(const Block* block) const {
  const uint32_t index = indexOf(block);
  return index == 0 ? nullptr : order_[nodes_.at(index).parent];
}

bool Dominators::dominates(const Block* above, const Block* below) const {
  const Node& root = nodes_.at(indexOf(above));
  return nodes_.at(indexOf(below)).firstNumber - root.firstNumber < root.subtreeSize;
}

}  // namespace scoria::ir
