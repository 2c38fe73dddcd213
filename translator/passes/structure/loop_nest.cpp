#include "translator/passes/structure/loop_nest.hpp"

#include <algorithm>
#include <unordered_map>

namespace scoria::translator {
namespace {

constexpr uint32_t none = LoopNest::none;

/// A loop this deep has no loops inside it: it repeats for their iterations too.
constexpr uint32_t deepestLoop = 64;

/// Finds loops from the outside in, as the strongly connected parts of what is left of the graph.
class LoopFinder {
 public:
  explicit LoopFinder(LoopNest& nest)
      : nest_(nest), number_(nest.vertices.size()), marks_(nest.vertices.size()) {}

  void run() {
    for (uint32_t loop = 0; loop < nest_.loops.size(); ++loop) {
      for (std::vector<uint32_t>& members : cyclesIn(loop)) addLoop(loop, std::move(members));
    }
  }

 private:
  bool isInside(uint32_t loop, uint32_t edge) const {
    const LoopNest::Edge& it = nest_.edges[edge];
    return it.repeats == none && nest_.vertices[it.from].loop == loop && nest_.vertices[it.to].loop == loop;
  }

  // Gabow's path-based search.
  std::vector<std::vector<uint32_t>> cyclesIn(uint32_t loop) {
    constexpr uint32_t unseen = none;
    constexpr uint32_t finished = none - 1;
    struct Frame {
      uint32_t vertex;
      uint32_t nextEdge;
    };
    std::vector<std::vector<uint32_t>> found;
    std::vector<Frame> path;
    std::vector<uint32_t> open;
    std::vector<uint32_t> boundaries;
    const auto enter = [&](uint32_t vertex) {
      number_[vertex] = static_cast<uint32_t>(open.size());
      boundaries.push_back(number_[vertex]);
      open.push_back(vertex);
      path.push_back({vertex, 0});
    };
    for (uint32_t vertex : nest_.loops[loop].members) number_[vertex] = unseen;
    for (uint32_t root : nest_.loops[loop].members) {
      if (number_[root] == unseen) enter(root);
      while (!path.empty()) {
        const uint32_t vertex = path.back().vertex;
        const std::vector<uint32_t>& out = nest_.vertices[vertex].out;
        if (path.back().nextEdge < out.size()) {
          const uint32_t edge = out[path.back().nextEdge++];
          const uint32_t next = nest_.edges[edge].to;
          if (!isInside(loop, edge)) continue;
          if (number_[next] == unseen) enter(next);
          while (number_[next] < boundaries.back()) boundaries.pop_back();
          continue;
        }
        path.pop_back();
        const uint32_t first = number_[vertex];
        if (boundaries.back() != first) continue;
        boundaries.pop_back();
        const auto isSelfLoop = [&](uint32_t edge) {
          return isInside(loop, edge) && nest_.edges[edge].to == vertex;
        };
        if (open.size() > first + 1 || std::any_of(out.begin(), out.end(), isSelfLoop)) {
          found.emplace_back(open.begin() + first, open.end());
        }
        for (; open.size() > first; open.pop_back()) number_[open.back()] = finished;
      }
    }
    return found;
  }

  /// Marks the convergent blocks and those that follow one in the same iteration.
  void markAfterConvergent(uint32_t loop, uint32_t header) {
    std::vector<uint32_t> work;
    for (uint32_t vertex : nest_.loops[loop].members) {
      marks_[vertex] = nest_.vertices[vertex].isConvergent;
      if (marks_[vertex]) work.push_back(vertex);
    }
    while (!work.empty()) {
      const uint32_t vertex = work.back();
      work.pop_back();
      for (uint32_t edge : nest_.vertices[vertex].out) {
        const uint32_t next = nest_.edges[edge].to;
        if (!isInside(loop, edge) || next == header || marks_[next]) continue;
        marks_[next] = true;
        work.push_back(next);
      }
    }
  }

  template <class Test>
  void repeatAt(uint32_t loop, Test test) {
    LoopNest::Loop& it = nest_.loops[loop];
    for (uint32_t vertex : it.members) {
      for (uint32_t edge : nest_.vertices[vertex].out) {
        if (!isInside(loop, edge) || !test(nest_.edges[edge])) continue;
        nest_.edges[edge].repeats = loop;
        if (nest_.edges[edge].to != it.header) it.header = none;
      }
    }
  }

  void addLoop(uint32_t parent, std::vector<uint32_t> members) {
    const auto loop = static_cast<uint32_t>(nest_.loops.size());
    std::sort(members.begin(), members.end());
    LoopNest::Loop it{parent, nest_.loops[parent].depth + 1, members.front()};
    for (uint32_t vertex : members) nest_.vertices[vertex].loop = loop;
    for (uint32_t vertex : members) {
      const LoopNest::Vertex& member = nest_.vertices[vertex];
      it.isConvergent |= member.isConvergent;
      marks_[vertex] = !std::all_of(member.in.begin(), member.in.end(),
                                    [&](uint32_t edge) { return isInside(loop, edge); });
      if (marks_[vertex] && vertex != it.header) it.header = none;
    }
    it.members = std::move(members);
    const LoopNest::Loop& added = nest_.loops.emplace_back(std::move(it));
    const uint32_t header = added.header;
    // Each loop with several entries carries values for every entry inside it, so such loops nest only two
    // deep.
    const bool isInTangle = parent != LoopNest::wholeFunction && nest_.loops[parent].header == none;
    const bool isDeepest = added.depth >= deepestLoop || (header == none && isInTangle);

    // Work-items must need the same number of iterations to get from one convergent instruction to the next.
    if (!added.isConvergent) {
      repeatAt(loop, [&](const LoopNest::Edge& edge) {
        return edge.to <= edge.from && (isDeepest || marks_[edge.to]);
      });
    } else if (header == none || isDeepest) {
      repeatAt(loop, [&](const LoopNest::Edge& edge) { return nest_.vertices[edge.from].isConvergent; });
    } else {
      markAfterConvergent(loop, header);
      repeatAt(loop, [&](const LoopNest::Edge& edge) { return edge.to == header && marks_[edge.from]; });
    }
  }

  LoopNest& nest_;
  std::vector<uint32_t> number_;
  std::vector<bool> marks_;
};

}  // namespace

LoopNest::LoopNest(const ir::Function& function, const std::function<bool(const ir::Block&)>& isConvergent)
    : loops(1) {
  std::unordered_map<const ir::Block*, uint32_t> numbers;
  for (ir::Block* block : function.blocks()) {
    loops[wholeFunction].members.push_back(numbers[block] = static_cast<uint32_t>(vertices.size()));
    vertices.push_back({block, isConvergent(*block)});
  }
  for (uint32_t from = 0; from < vertices.size(); ++from) {
    for (const ir::Block* successor : vertices[from].block->successors()) {
      const uint32_t to = numbers.at(successor);
      vertices[from].out.push_back(static_cast<uint32_t>(edges.size()));
      vertices[to].in.push_back(static_cast<uint32_t>(edges.size()));
      edges.push_back({from, to});
    }
  }
  LoopFinder(*this).run();
}

bool LoopNest::contains(uint32_t loop, uint32_t vertex) const {
  uint32_t at = vertices[vertex].loop;
  while (loops[at].depth > loops[loop].depth) at = loops[at].parent;
  return at == loop;
}

uint32_t LoopNest::levelOf(const Edge& edge) const {
  if (edge.repeats != none) return edge.repeats;
  uint32_t a = vertices[edge.from].loop;
  uint32_t b = vertices[edge.to].loop;
  while (a != b) {
    uint32_t& deeper = loops[a].depth > loops[b].depth ? a : b;
    deeper = loops[deeper].parent;
  }
  return a;
}

}  // namespace scoria::translator
