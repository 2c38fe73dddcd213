#pragma once

#include <cstdint>
#include <vector>

#include "translator/passes/structure/loop_nest.hpp"

namespace scoria::translator {

/// One iteration of each loop as an acyclic graph, in which an inner loop is a single node. An edge of the
/// function becomes a route: out of loops, perhaps round one, and into others. A block's node has its number.
class Regions {
 public:
  static constexpr uint32_t none = LoopNest::none;

  /// Each loop has a node of each of the first four kinds.
  enum class Kind : uint8_t { Loop, Start, Continue, Break, Block };

  struct Node {
    std::vector<uint32_t> successors;
    std::vector<uint32_t> predecessors;
    std::vector<uint32_t> routes;  ///< The function's edges whose routes lead here.
    /// A branch may go here from any depth: it is the loop's merge block or its continue target.
    bool isJumpTarget = false;

    // The dominator tree, without the jump targets, and with the two outcomes of `a && b` as siblings.
    uint32_t parent = none;
    std::vector<uint32_t> children;  ///< In an order in which they can run.
    uint32_t subtreeSize = 1;
    uint32_t subtreeRepeats = 0;  ///< Edges from the subtree to the end of the iteration.
    bool isConvergent = false;    ///< Something in the subtree is.
    bool isClosed = false;        ///< Only jumps and returns leave the subtree.
  };

  explicit Regions(const LoopNest& nest);

  size_t size() const { return nodes_.size(); }
  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  uint32_t nodeOf(uint32_t loop, Kind kind) const {
    return blockCount_ + 4 * loop + static_cast<uint32_t>(kind);
  }
  Kind kindOf(uint32_t node) const {
    return node < blockCount_ ? Kind::Block : static_cast<Kind>((node - blockCount_) % 4);
  }
  uint32_t loopOf(uint32_t node) const { return (node - blockCount_) / 4; }  ///< Not for a block.
  uint32_t firstStop(uint32_t edge) const { return firstStops_[edge]; }
  /// The block that serves as the loop's continue target, if one does.
  uint32_t latchOf(uint32_t loop) const { return latches_[loop]; }

 private:
  void route(const LoopNest& nest, uint32_t edge);
  std::vector<uint32_t> orderWithDominators(uint32_t loop);
  void chooseContinueTarget(const LoopNest& nest, uint32_t loop, const std::vector<uint32_t>& order);
  void measureSubtrees(const std::vector<uint32_t>& order);
  bool pairOutcomes(const std::vector<uint32_t>& order);

  uint32_t blockCount_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> firstStops_;
  std::vector<uint32_t> latches_;
  std::vector<uint32_t> positions_;  ///< In the order of a node's region.
  std::vector<int64_t> counts_;      ///< Scratch, by node.
};

}  // namespace scoria::translator
