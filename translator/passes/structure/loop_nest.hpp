#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "translator/ir/module.hpp"

namespace scoria::translator {

/// A function's graph, with blocks numbered in reverse post-order, divided into nested loops. A loop is a set
/// of blocks and the edges that start its next iteration; without those edges the graph has no cycle.
struct LoopNest {
  static constexpr uint32_t none = ~0U;
  static constexpr uint32_t wholeFunction = 0;  ///< Stands as the outermost loop.

  struct Edge {
    uint32_t from;
    uint32_t to;
    uint32_t repeats = none;  ///< The loop whose next iteration this edge starts.
  };
  struct Vertex {
    ir::Block* block;
    bool isConvergent;
    uint32_t loop = wholeFunction;  ///< The innermost one.
    std::vector<uint32_t> in;
    std::vector<uint32_t> out;  ///< Edges, in the order of Block::successors.
  };
  struct Loop {
    uint32_t parent = none;
    uint32_t depth = 0;
    uint32_t header = none;  ///< The block where every iteration starts, if there is one.
    bool isConvergent = false;
    std::vector<uint32_t> members;  ///< Those of inner loops too.
  };

  /// The function's blocks must be in reverse post-order.
  LoopNest(const ir::Function& function, const std::function<bool(const ir::Block&)>& isConvergent);

  bool contains(uint32_t loop, uint32_t vertex) const;
  /// The innermost loop that an edge does not leave.
  uint32_t levelOf(const Edge& edge) const;

  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
  std::vector<Loop> loops;  ///< Each after its parent.
};

/// Moves short paths that leave a loop into it, as in `if (c) { ...; break; }`, where that leaves the loop
/// fewer places to go on at.
void absorbExitPaths(LoopNest& nest);

}  // namespace scoria::translator
