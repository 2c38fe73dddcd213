#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "translator/ir/immediate_dominators.hpp"

namespace scoria::ir {
namespace {

/// By the definition: a bit for each node that every path to the node passes.
std::vector<uint32_t> dominatorSets(uint32_t count, const std::vector<GraphEdge>& edges) {
  std::vector<uint32_t> sets(count, ~0U);
  sets[0] = 1;
  for (uint32_t round = 0; round < count; ++round) {
    for (const auto [from, to] : edges) sets[to] &= sets[from] | 1U << to;
  }
  return sets;
}

TEST(Dominators, AgreeWithTheDefinition) {
  std::mt19937 random(1);
  for (int graph = 0; graph < 20'000; ++graph) {
    const auto below = [&](uint32_t bound) { return static_cast<uint32_t>(random() % bound); };
    const uint32_t count = 1 + below(30);
    std::vector<GraphEdge> edges;
    for (uint32_t node = 1; node < count; ++node)
      edges.push_back({node - 1 - below(std::min(node, 3U)), node});
    for (uint32_t extra = below(count); extra > 0; --extra) edges.push_back({below(count), below(count)});
    std::ranges::shuffle(edges, random);

    const std::vector<uint32_t> sets = dominatorSets(count, edges);
    const std::vector<uint32_t> found = immediateDominators(count, edges);
    ASSERT_EQ(found[0], 0);
    for (uint32_t node = 1; node < count; ++node)
      ASSERT_EQ(sets[found[node]], sets[node] ^ 1U << node) << graph;
  }
}

// A quadratic search would not end here.
TEST(Dominators, AreFoundInDeeplyNestedLoops) {
  constexpr uint32_t count = 1'000'000;
  std::vector<GraphEdge> edges;
  for (uint32_t node = 1; node < count; ++node) {
    edges.push_back({node - 1, node});
    if (node > count / 2) edges.push_back({node, count - node});
  }
  const std::vector<uint32_t> found = immediateDominators(count, edges);
  for (uint32_t node = 1; node < count; ++node) ASSERT_EQ(found[node], node - 1);
}

}  // namespace
}  // namespace scoria::ir
