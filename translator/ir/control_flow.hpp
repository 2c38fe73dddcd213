#pragma once

#include <functional>
#include <span>
#include <vector>

#include "translator/ir/module.hpp"

namespace scoria::ir {

/// The reachable blocks, each before those that it dominates.
std::vector<Block*> reversePostOrder(const Function& function);

/// Also leaves the function's blocks in reverse post-order.
void removeUnreachableBlocks(Function& function);

/// The functions that `root` reaches and itself, callees first. Throws translator::Error on recursion.
std::vector<Function*> calleesFirst(Function* root);
/// The same for a caller that knows what each function calls.
std::vector<Function*> calleesFirst(Function* root,
                                    const std::function<std::vector<Function*>(Function*)>& calleesOf);

/// The dominator tree of the reachable blocks, as they were when it was made.
class Dominators {
 public:
  explicit Dominators(const Function& function);

  const std::vector<Block*>& order() const { return order_; }  ///< Reverse post-order.
  bool isReachable(const Block* block) const { return indexOf(block) != unreached; }
  /// In order(), for a reachable block.
  uint32_t indexOf(const Block* block) const {
    return block->number() < indices_.size() ? indices_[block->number()] : unreached;
  }
  Block* parent(const Block* block) const;  ///< Null for the entry.
  std::span<Block* const> children(const Block* block) const;
  /// A block dominates itself.
  bool dominates(const Block* above, const Block* below) const;

 private:
  static constexpr uint32_t unreached = ~0U;

  void findParents();

  struct Node {
    uint32_t parent = 0;
    uint32_t firstNumber = 0;  ///< In a pre-order of the tree, where a subtree is a run of numbers.
    uint32_t subtreeSize = 1;
    uint32_t firstChild = 0;  ///< In children_.
    uint32_t childCount = 0;
  };
  std::vector<Block*> order_;
  std::vector<uint32_t> indices_;  ///< By the number of a block.
  std::vector<Block*> children_;
  std::vector<Node> nodes_;
};

}  // namespace scoria::ir
