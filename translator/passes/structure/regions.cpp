#include "translator/passes/structure/regions.hpp"

#include <algorithm>

namespace scoria::translator {
namespace {

/// More ways to the end of an iteration than this are jumps, so that they do not nest.
constexpr size_t mostNestedRepeats = 16;

}  // namespace

Regions::Regions(const LoopNest& nest)
    : blockCount_(static_cast<uint32_t>(nest.vertices.size())),
      nodes_(blockCount_ + 4 * nest.loops.size()),
      firstStops_(nest.edges.size(), none),
      latches_(nest.loops.size(), none),
      positions_(nodes_.size()),
      counts_(nodes_.size()) {
  nodes_[nodeOf(LoopNest::wholeFunction, Kind::Start)].successors.push_back(0);
  for (uint32_t block = 0; block < blockCount_; ++block)
    nodes_[block].isConvergent = nest.vertices[block].isConvergent;
  for (uint32_t loop = 0; loop < nest.loops.size(); ++loop) {
    nodes_[nodeOf(loop, Kind::Loop)].isConvergent = nest.loops[loop].isConvergent;
  }
  for (uint32_t edge = 0; edge < nest.edges.size(); ++edge) route(nest, edge);
  for (uint32_t node = 0; node < nodes_.size(); ++node) {
    std::vector<uint32_t>& successors = nodes_[node].successors;
    std::sort(successors.begin(), successors.end());
    successors.erase(std::unique(successors.begin(), successors.end()), successors.end());
    for (uint32_t successor : successors) nodes_[successor].predecessors.push_back(node);
  }
  for (uint32_t loop = 0; loop < nest.loops.size(); ++loop) {
    nodes_[nodeOf(loop, Kind::Break)].isJumpTarget = true;
    const std::vector<uint32_t> order = orderWithDominators(loop);
    if (loop != LoopNest::wholeFunction) chooseContinueTarget(nest, loop, order);
    measureSubtrees(order);
    if (pairOutcomes(order)) measureSubtrees(order);
  }
}

void Regions::route(const LoopNest& nest, uint32_t edge) {
  const LoopNest::Edge& it = nest.edges[edge];
  const uint32_t level = nest.levelOf(it);
  uint32_t from = it.from;
  const auto stopAt = [&](uint32_t stop, uint32_t resumeAt) {
    if (firstStops_[edge] == none) firstStops_[edge] = stop;
    nodes_[from].successors.push_back(stop);
    nodes_[stop].routes.push_back(edge);
    from = resumeAt;
  };
  for (uint32_t loop = nest.vertices[it.from].loop; loop != level; loop = nest.loops[loop].parent) {
    stopAt(nodeOf(loop, Kind::Break), nodeOf(loop, Kind::Loop));
  }
  if (it.repeats != none) stopAt(nodeOf(level, Kind::Continue), nodeOf(level, Kind::Start));
  std::vector<uint32_t> entered;
  for (uint32_t loop = nest.vertices[it.to].loop; loop != level; loop = nest.loops[loop].parent) {
    entered.push_back(loop);
  }
  for (; !entered.empty(); entered.pop_back()) {
    stopAt(nodeOf(entered.back(), Kind::Loop), nodeOf(entered.back(), Kind::Start));
  }
  stopAt(it.to, none);
}

std::vector<uint32_t> Regions::orderWithDominators(uint32_t loop) {
  std::vector<uint32_t> order;
  std::vector<uint32_t> ready{nodeOf(loop, Kind::Start)};
  while (!ready.empty()) {
    const uint32_t node = ready.back();
    ready.pop_back();
    positions_[node] = static_cast<uint32_t>(order.size());
    order.push_back(node);

    // Latest first, so that the search only climbs once along a chain of early exits.
    Node& it = nodes_[node];
    std::sort(it.predecessors.begin(), it.predecessors.end(),
              [&](uint32_t a, uint32_t b) { return positions_[a] > positions_[b]; });
    for (uint32_t other : it.predecessors) {
      if (it.parent == none) it.parent = other;
      while (it.parent != other) {
        uint32_t& later = positions_[it.parent] > positions_[other] ? it.parent : other;
        later = nodes_[later].parent;
      }
    }
    for (auto next = it.successors.rbegin(); next != it.successors.rend(); ++next) {
      if (nodes_[*next].isJumpTarget) continue;
      if (++counts_[*next] == std::ssize(nodes_[*next].predecessors)) ready.push_back(*next);
    }
  }
  return order;
}

// The paths of an iteration come together at merge blocks, as those of an if-else do, unless one of them
// would have to be steered past the place where others meet: that one is a `continue`.
void Regions::chooseContinueTarget(const LoopNest& nest, uint32_t loop, const std::vector<uint32_t>& order) {
  const uint32_t repeat = nodeOf(loop, Kind::Continue);
  uint32_t end = repeat;
  if (nodes_[repeat].predecessors.size() == 1) {
    nodes_[repeat].isJumpTarget = true;
    const uint32_t latch = nodes_[repeat].predecessors[0];
    const std::vector<uint32_t>& next = nodes_[latch].successors;
    const bool onlyJumps =
        std::all_of(next.begin(), next.end(), [&](uint32_t node) { return nodes_[node].isJumpTarget; });
    if (kindOf(latch) == Kind::Block && onlyJumps && nodes_[latch].predecessors.size() > 1 &&
        nest.vertices[latch].block->terminator()->op != ir::Op::Switch) {
      end = latch;
    }
  }
  for (uint32_t node : nodes_[end].predecessors) nodes_[node].subtreeRepeats = 1;
  for (size_t i = order.size(); i-- > 1;) {
    nodes_[nodes_[order[i]].parent].subtreeRepeats += nodes_[order[i]].subtreeRepeats;
  }
  // With several entries, each jump would pass on the values of them all.
  if (nodes_[end].isJumpTarget || nest.loops[loop].isConvergent || nest.loops[loop].header == none) return;
  const auto isBypassed = [&](uint32_t node) {
    const Node& it = nodes_[node];
    return node != end && it.predecessors.size() > 1 && nodes_[it.parent].subtreeRepeats > it.subtreeRepeats;
  };
  if (nodes_[end].predecessors.size() > mostNestedRepeats ||
      std::any_of(order.begin(), order.end(), isBypassed)) {
    nodes_[end].isJumpTarget = true;
    if (end != repeat) latches_[loop] = end;
  }
}

void Regions::measureSubtrees(const std::vector<uint32_t>& order) {
  for (uint32_t node : order) {
    Node& it = nodes_[node];
    it.children.clear();
    it.subtreeSize = 1;
    counts_[node] = std::count_if(it.successors.begin(), it.successors.end(),
                                  [&](uint32_t next) { return !nodes_[next].isJumpTarget; });
    if (it.parent != none && !it.isJumpTarget) nodes_[it.parent].children.push_back(node);
  }
  for (size_t i = order.size(); i-- > 1;) {
    Node& it = nodes_[order[i]];
    if (it.isJumpTarget) continue;
    it.isClosed = counts_[order[i]] == 0;
    counts_[it.parent] += counts_[order[i]] - std::ssize(it.predecessors);
    nodes_[it.parent].subtreeSize += it.subtreeSize;
    nodes_[it.parent].isConvergent |= it.isConvergent;
  }
}

// In `if (a && b) x; else y;` two paths meet at y, so it comes behind the test of a. Putting x there too
// makes the two the arms of one selection.
bool Regions::pairOutcomes(const std::vector<uint32_t>& order) {
  bool changed = false;
  for (uint32_t join : order) {
    const Node& met = nodes_[join];
    if (met.predecessors.size() < 2 || met.isJumpTarget) continue;
    const uint32_t lastTest = met.predecessors.front();
    if (nodes_[lastTest].successors.size() != 2 || nodes_[lastTest].children.size() != 1) continue;
    Node& other = nodes_[nodes_[lastTest].children.front()];
    // Nothing that it leads to may lie between its old place and the new one.
    uint32_t at = lastTest;
    while (at != met.parent && nodes_[at].children.size() == 1) at = nodes_[at].parent;
    if (at != met.parent || other.isClosed || other.predecessors.size() != 1) continue;
    other.parent = met.parent;
    changed = true;
  }
  return changed;
}

}  // namespace scoria::translator
