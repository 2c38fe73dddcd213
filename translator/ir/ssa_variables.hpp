#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace scoria::ir {

/// Puts variables into SSA form, one after another, with only the phis that a question needs. A variable
/// costs in proportion to its accesses and joins, however large the function. This serves any IR: blocks are
/// their positions in reverse post-order.
template <class Value>
class SsaVariables {
 public:
  struct Edges {
    uint32_t parent = 0;  ///< In the dominator tree.
    std::vector<uint32_t> predecessors;
  };

  /// Deeply nested loops take quadratic memory, whose bytes `spend` is told of.
  explicit SsaVariables(
      std::vector<Edges> graph, void (*spend)(uint64_t) = [](uint64_t) {})
      : graph_(std::move(graph)), nodes_(graph_.size()) {
    const auto count = static_cast<uint32_t>(graph_.size());
    for (uint32_t i = count; i-- > 1;) {
      Node& parent = nodes_[graph_[i].parent];
      nodes_[i].firstNumber = parent.subtreeSize;
      parent.subtreeSize += nodes_[i].subtreeSize;
    }
    for (uint32_t i = 1; i < count; ++i) {
      nodes_[i].firstNumber += nodes_[graph_[i].parent].firstNumber;
      for (uint32_t at : graph_[i].predecessors) {
        for (; at != graph_[i].parent; at = graph_[at].parent) {
          std::vector<uint32_t>& frontier = nodes_[at].frontier;
          if (!frontier.empty() && frontier.back() == i) break;
          // Short lists are in proportion to the function, and come and go with each use of this class.
          if (frontier.size() >= 64) spend(2 * sizeof i);
          frontier.push_back(i);
        }
      }
    }
  }
  virtual ~SsaVariables() = default;

 protected:
  /// Forgets the last variable. The new one is only asked about where `scope` dominates.
  void start(uint32_t scope) {
    for (uint32_t block : sites_) nodes_[block].isSite = false;
    sites_.clear();
    areJoinsPlaced_ = false;
    scope_ = scope;
  }

  /// The variable's value at the end of `block`; the last word counts. All come before the first question.
  void assign(uint32_t block, Value* value) { site(block).definition = value; }

  Value* valueAtStart(uint32_t block) {
    if (block == 0) return undefined();
    placeJoins();
    const Node& node = nodes_.at(block);
    return complete(node.isSite && node.isJoin ? phiOf(block) : reachingEnd(graph_[block].parent));
  }

  Value* valueAtEnd(uint32_t block) {
    placeJoins();
    return complete(reachingEnd(block));
  }

 private:
  static constexpr uint32_t none = ~0U;

  struct Node {
    std::vector<uint32_t> frontier;
    uint32_t firstNumber = 0;  ///< In a pre-order of the dominator tree.
    uint32_t subtreeSize = 1;

    // For the present variable, if the block is one of its sites.
    bool isSite = false;
    bool isJoin = false;
    Value* definition = nullptr;
    Value* phi = nullptr;
    uint32_t siteAbove = none;
  };

  // Each for the present variable.
  virtual Value* undefined() = 0;
  virtual Value* addPhi(uint32_t block) = 0;
  virtual void addIncoming(Value* phi, Value* value, uint32_t from) = 0;

  bool dominates(uint32_t above, uint32_t below) const {
    return nodes_[below].firstNumber - nodes_[above].firstNumber < nodes_[above].subtreeSize;
  }

  Node& site(uint32_t block) {
    Node& node = nodes_.at(block);
    if (!node.isSite) {
      sites_.push_back(block);
      node.isSite = true;
      node.isJoin = false;
      node.definition = node.phi = nullptr;
    }
    return node;
  }

  void placeJoins() {
    if (std::exchange(areJoinsPlaced_, true)) return;
    for (size_t i = 0; i < sites_.size(); ++i) {
      for (uint32_t join : nodes_[sites_[i]].frontier) {
        if (dominates(scope_, join)) site(join).isJoin = true;
      }
    }
    std::ranges::sort(sites_, {}, [&](uint32_t block) { return nodes_[block].firstNumber; });
    uint32_t above = none;
    for (uint32_t block : sites_) {
      while (above != none && !dominates(above, block)) above = nodes_[above].siteAbove;
      nodes_[block].siteAbove = above;
      above = block;
    }
  }

  Value* phiOf(uint32_t block) {
    if (nodes_[block].phi == nullptr) {
      nodes_[block].phi = addPhi(block);
      emptyPhis_.push_back(block);
    }
    return nodes_[block].phi;
  }

  Value* reachingEnd(uint32_t block) {
    const uint32_t number = nodes_.at(block).firstNumber;
    const auto after = std::partition_point(sites_.begin(), sites_.end(), [&](uint32_t candidate) {
      return nodes_[candidate].firstNumber <= number;
    });
    uint32_t at = after == sites_.begin() ? none : after[-1];
    while (at != none && !dominates(at, block)) at = nodes_[at].siteAbove;
    if (at == none) return undefined();
    return nodes_[at].definition != nullptr ? nodes_[at].definition : phiOf(at);
  }

  Value* complete(Value* answer) {
    while (!emptyPhis_.empty()) {
      const uint32_t block = emptyPhis_.back();
      emptyPhis_.pop_back();
      for (uint32_t from : graph_[block].predecessors)
        addIncoming(nodes_[block].phi, reachingEnd(from), from);
    }
    return answer;
  }

  std::vector<Edges> graph_;
  std::vector<Node> nodes_;
  uint32_t scope_ = 0;
  std::vector<uint32_t> sites_;  ///< Blocks that define the variable or may need a phi for it.
  bool areJoinsPlaced_ = false;
  std::vector<uint32_t> emptyPhis_;
};

}  // namespace scoria::ir
