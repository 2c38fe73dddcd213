#pragma once

#include <functional>
#include <unordered_map>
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
  bool isReachable(const Block* block) const { return index_.contains(block); }
  uint32_t indexOf(const Block* block) const { return index_.at(block); }  ///< In order().
  Block* parent(const Block* block) const;                                 ///< Null for the entry.
  const std::vector<Block*>& children(const Block* block) const { return nodes_[indexOf(block)].children; }
  /// A block dominates itself.
  bool dominates(const Block* above, const Block* below) const;

 private:
  struct Node {
    uint32_t parent = 0;
    uint32_t firstNumber = 0;  ///< In a pre-order of the tree, where a subtree is a run of numbers.
    uint32_t subtreeSize = 1;
    std::vector<Block*> children;
  };
  std::vector<Block*> order_;
  std::unordered_map<const Block*, uint32_t> index_;
  std::vector<Node> nodes_;
};

}  // namespace scoria::ir
