#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace scoria::ir {

struct GraphEdge {
  uint32_t from;
  uint32_t to;
};

/// For each of `count` nodes, all of which node 0 reaches; that one gets itself. The time is nearly linear
/// for any graph.
std::vector<uint32_t> immediateDominators(uint32_t count, std::span<const GraphEdge> edges);

}  // namespace scoria::ir
