// Lengauer and Tarjan's algorithm, in its simple form and without recursion.

#include "translator/ir/immediate_dominators.hpp"

#include <algorithm>
#include <utility>

namespace scoria::ir {
namespace {

constexpr uint32_t none = ~0U;

class Search {
 public:
  Search(uint32_t count, std::span<const GraphEdge> edges)
      : edges_(edges), nodes_(count), links_(edges.size()) {
    for (uint32_t i = 0; i < edges.size(); ++i) {
      links_[i] = {std::exchange(nodes_[edges[i].from].firstOut, i),
                   std::exchange(nodes_[edges[i].to].firstIn, i)};
    }
  }

  std::vector<uint32_t> run() {
    const std::vector<uint32_t> order = numberDepthFirst();
    std::vector<uint32_t> dominators(nodes_.size());
    for (size_t i = order.size(); i-- > 1;) {
      Node& node = nodes_[order[i]];
      for (uint32_t edge = node.firstIn; edge != none; edge = links_[edge].nextIn)
        node.semi = std::min(node.semi, nodes_[leastOnPath(edges_[edge].from)].semi);
      node.nextWaiting = std::exchange(nodes_[order[node.semi]].firstWaiting, order[i]);
      node.ancestor = node.parent;
      for (uint32_t waiting = std::exchange(nodes_[node.parent].firstWaiting, none); waiting != none;
           waiting = nodes_[waiting].nextWaiting) {
        const uint32_t least = leastOnPath(waiting);
        dominators[waiting] = nodes_[least].semi < nodes_[waiting].semi ? least : node.parent;
      }
    }
    for (const uint32_t node : order) {
      if (dominators[node] != order[nodes_[node].semi]) dominators[node] = dominators[dominators[node]];
    }
    return dominators;
  }

 private:
  struct Node {
    uint32_t firstOut = none;  ///< The search uses this list up.
    uint32_t firstIn = none;
    uint32_t parent = none;        ///< In the search.
    uint32_t semi = none;          ///< Its semidominator's place in the search; at first its own.
    uint32_t ancestor = none;      ///< In the forest of the nodes that are done.
    uint32_t least = none;         ///< The node of least `semi` from it up to, but without, `ancestor`.
    uint32_t firstWaiting = none;  ///< A list of nodes whose semidominator it is.
    uint32_t nextWaiting = none;
  };
  struct Links {
    uint32_t nextOut;
    uint32_t nextIn;
  };

  std::vector<uint32_t> numberDepthFirst() {
    std::vector<uint32_t> order;
    order.reserve(nodes_.size());
    for (uint32_t at = 0; at != none;) {
      Node& node = nodes_[at];
      if (node.semi == none) {
        node.semi = static_cast<uint32_t>(order.size());
        node.least = order.emplace_back(at);
      }
      if (node.firstOut == none) {
        at = node.parent;
        continue;
      }
      const uint32_t next = edges_[std::exchange(node.firstOut, links_[node.firstOut].nextOut)].to;
      if (nodes_[next].semi == none) nodes_[next].parent = std::exchange(at, next);
    }
    return order;
  }

  /// Of the path from the node up to, but without, its root in the forest. Shortens the path.
  uint32_t leastOnPath(uint32_t start) {
    const auto isRoot = [&](uint32_t node) { return nodes_[node].ancestor == none; };
    if (isRoot(start)) return start;
    for (uint32_t at = start; !isRoot(nodes_[at].ancestor); at = nodes_[at].ancestor) path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      Node& node = nodes_[path_.back()];
      const Node& above = nodes_[node.ancestor];
      if (nodes_[above.least].semi < nodes_[node.least].semi) node.least = above.least;
      node.ancestor = above.ancestor;
    }
    return nodes_[start].least;
  }

  std::span<const GraphEdge> edges_;
  std::vector<Node> nodes_;
  std::vector<Links> links_;  ///< By edge.
  std::vector<uint32_t> path_;
};

}  // namespace

std::vector<uint32_t> immediateDominators(uint32_t count, std::span<const GraphEdge> edges) {
  if (count <= 2) return std::vector<uint32_t>(count);
  return Search(count, edges).run();
}

}  // namespace scoria::ir
