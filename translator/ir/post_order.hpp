#pragma once

#include <unordered_set>
#include <vector>

namespace scoria::ir {

/// The nodes that `root` reaches, in depth-first post-order, without recursion. `edgesOf(node)` gives a
/// vector of nodes; the last is visited first, so the reversed order keeps them in sequence.
template <class Node, class Edges>
std::vector<Node*> postOrder(Node* root, Edges edgesOf) {
  struct Frame {
    Node* node;
    std::vector<Node*> pending;
  };
  std::vector<Node*> order;
  std::unordered_set<Node*> seen{root};
  std::vector<Frame> stack;
  stack.push_back({root, edgesOf(root)});
  while (!stack.empty()) {
    if (stack.back().pending.empty()) {
      order.push_back(stack.back().node);
      stack.pop_back();
      continue;
    }
    Node* next = stack.back().pending.back();
    stack.back().pending.pop_back();
    if (seen.insert(next).second) stack.push_back({next, edgesOf(next)});
  }
  return order;
}

}  // namespace scoria::ir
