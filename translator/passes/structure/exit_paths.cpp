#include <algorithm>
#include <map>
#include <set>

#include "translator/passes/structure/loop_nest.hpp"

namespace scoria::translator {
namespace {

/// In instructions. Work-items that leave at different iterations each run the path in turn, so a long one is
/// better off behind the loop.
constexpr uint32_t longestExitPath = 100;

class ExitPaths {
 public:
  ExitPaths(LoopNest& nest, uint32_t loop) : nest_(nest), loop_(loop) {}

  void absorb() {
    const uint32_t usual = usualExit();
    for (uint32_t vertex : nest_.loops[loop_].members) {
      for (uint32_t edge : nest_.vertices[vertex].out) {
        if (leaves(edge)) reach(edge, edge == usual, 0);
      }
    }
    std::vector<uint32_t> taken;
    size_t fewest = targets_.size();
    size_t worthwhile = 0;
    while (targets_.size() > 1 && !ready_.empty()) {
      const uint32_t vertex = ready_.extract(ready_.begin()).value().second;
      const Target target = targets_.extract(vertex).mapped();
      taken.push_back(vertex);
      for (uint32_t edge : nest_.vertices[vertex].out) reach(edge, target.isUsual, target.length);
      if (targets_.size() < fewest) {
        fewest = targets_.size();
        worthwhile = taken.size();
      }
    }
    taken.resize(worthwhile);
    for (uint32_t vertex : taken) {
      for (uint32_t at = loop_; at != nest_.vertices[vertex].loop; at = nest_.loops[at].parent) {
        nest_.loops[at].members.push_back(vertex);
      }
      nest_.vertices[vertex].loop = loop_;
    }
  }

 private:
  struct Target {
    uint32_t edges = 0;
    uint32_t length = 0;
    bool isUsual = false;
  };

  bool leaves(uint32_t edge) const {
    return nest_.loops[nest_.levelOf(nest_.edges[edge])].depth < nest_.loops[loop_].depth;
  }

  /// The exit that is best left outside: one that does more than return, then that of a block which repeats
  /// the loop, then the first.
  uint32_t usualExit() const {
    uint32_t best = LoopNest::none;
    int bestRank = -1;
    for (uint32_t vertex : nest_.loops[loop_].members) {
      const std::vector<uint32_t>& out = nest_.vertices[vertex].out;
      const bool repeats =
          std::ranges::any_of(out, [&](uint32_t edge) { return nest_.edges[edge].repeats == loop_; });
      for (uint32_t edge : out) {
        const int rank = (nest_.vertices[nest_.edges[edge].to].out.empty() ? 0 : 2) + (repeats ? 1 : 0);
        if (rank <= bestRank || !leaves(edge)) continue;
        best = edge;
        bestRank = rank;
      }
    }
    return best;
  }

  void reach(uint32_t edge, bool isUsual, uint32_t length) {
    const uint32_t vertex = nest_.edges[edge].to;
    const LoopNest::Vertex& it = nest_.vertices[vertex];
    Target& target = targets_[vertex];
    target.isUsual |= isUsual;
    target.length = std::max(target.length, length);
    if (nest_.edges[edge].repeats != LoopNest::none || ++target.edges < it.in.size()) return;
    const auto repeats = [&](uint32_t out) { return nest_.edges[out].repeats != LoopNest::none; };
    if (it.isConvergent || !nest_.contains(it.loop, nest_.loops[loop_].members.front()) ||
        std::any_of(it.out.begin(), it.out.end(), repeats)) {
      return;
    }
    for (const ir::Instruction* at = it.block->first(); at != nullptr; at = at->next()) {
      if (at->op == ir::Op::Call || ++target.length > longestExitPath) return;
    }
    ready_.emplace(target.isUsual, vertex);
  }

  LoopNest& nest_;
  uint32_t loop_;
  std::map<uint32_t, Target> targets_;
  std::set<std::pair<bool, uint32_t>> ready_;  ///< Blocks that could move in; those on the usual exit last.
};

}  // namespace

void absorbExitPaths(LoopNest& nest) {
  for (auto loop = static_cast<uint32_t>(nest.loops.size()); loop-- > 1;) ExitPaths(nest, loop).absorb();
}

}  // namespace scoria::translator
