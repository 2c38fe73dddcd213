#include "translator/passes/structure/layout.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "translator/ir/builder.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using Kind = Regions::Kind;

constexpr uint32_t none = Regions::none;

/// Below this depth blocks follow one another, each behind a guard, instead of nesting. With the bound on
/// loops it also bounds the recursion here.
constexpr unsigned deepestSelection = 100;
constexpr size_t mostSwitchCases = 16383;  // SPIR-V's limit.

class Arranger {
 public:
  Arranger(const LoopNest& nest, const Regions& regions)
      : nest_(nest),
        regions_(regions),
        function_(*nest.vertices[0].block->function()),
        jumpTargets_(regions.size()),
        arrivals_(regions.size()),
        firstArrivals_(regions.size()),
        isPlaced_(regions.size()) {}

  Layout run() {
    // A block of its own holds the terminators, whose conditions the guards will need.
    Block* holder = function_.addBlock();
    for (const LoopNest::Vertex& vertex : nest_.vertices) {
      layout_.formerTerminators.push_back(vertex.block->terminator());
      vertex.block->terminator()->moveTo(holder);
    }
    Sequence body{nullptr, 0};
    place(0, body);
    finish(body);
    return std::move(layout_);
  }

 private:
  /// Constructs that follow one another at one depth.
  struct Sequence {
    Block* tail;  ///< Where control is, still without a terminator; null once all paths have left.
    unsigned depth;
    size_t pending = 0;             ///< Edges that lead, through the tail, to nodes not yet placed.
    std::vector<uint32_t> waiting;  ///< Nodes that belong here, the next one last.
  };

  bool isJump(uint32_t node) const { return regions_[node].isJumpTarget; }
  size_t edgesInto(uint32_t node) const { return regions_[node].predecessors.size(); }
  bool canNest(uint32_t node, const Sequence& in) const {
    const Regions::Node& it = regions_[node];
    return !it.isJumpTarget && it.predecessors.size() == 1 && it.predecessors[0] == it.parent &&
           in.depth < deepestSelection;
  }

  static void goTo(Block* target, Sequence& in) {
    if (in.tail != nullptr) Builder(in.tail).branch(target);
    in.tail = nullptr;
  }

  void defer(uint32_t node, Sequence& in) {
    lastDeferred_ = node;
    if (arrivals_[node]++ == 0) firstArrivals_[node] = function_.blocks().back()->id();
    ++in.pending;
  }

  void resumeAt(Block* merge, bool isReached, Sequence& in) {
    in.tail = isReached ? merge : nullptr;
    if (!isReached) Builder(merge).emit(Op::Unreachable, voidType);
  }

  void guard(uint32_t node, Block* from, Block* whenTaken, Block* otherwise) {
    Builder b(from);
    layout_.guards.push_back({node, b.branchIf(b.undefined(boolean), whenTaken, otherwise)});
  }

  /// The node and all that it dominates, one level down.
  Sequence nested(uint32_t node, Block* first, const Sequence& outer) {
    Sequence inner{first, outer.depth + 1};
    place(node, inner);
    finish(inner);
    return inner;
  }

  static void leave(Sequence& inner, Block* merge, Sequence& outer) {
    goTo(merge, inner);
    outer.pending += inner.pending;
  }

  /// Returns the first block of the arm.
  Block* arm(uint32_t node, Block* merge, Sequence& outer) {
    Block* first = function_.addBlock();
    Sequence inner = nested(node, first, outer);
    leave(inner, merge, outer);
    return first;
  }

  void finish(Sequence& in) {
    while (!in.waiting.empty()) {
      const uint32_t node = in.waiting.back();
      in.waiting.pop_back();
      in.pending -= edgesInto(node);
      if (in.pending == 0) {
        place(node, in);
      } else {
        placeGuarded(node, in);
      }
    }
  }

  void placeGuarded(uint32_t node, Sequence& in) {
    Block* header = in.tail;
    Block* merge = header->merge = function_.addBlock();
    if (in.depth >= deepestSelection) {
      guard(node, header, in.tail = function_.addBlock(), merge);
      place(node, in);
      goTo(merge, in);
      in.tail = merge;
      return;
    }
    const uint32_t other = in.waiting.empty() ? none : in.waiting.back();
    const bool hasElse = other != none && !regions_[node].isClosed && in.pending == edgesInto(other) &&
                         in.pending == arrivals_[other];
    if (hasElse) {
      in.waiting.pop_back();
      in.pending = 0;
    }
    Block* taken = arm(node, merge, in);
    guard(node, header, taken, hasElse ? arm(other, merge, in) : merge);
    in.tail = merge;
  }

  void place(uint32_t node, Sequence& in) {
    isPlaced_[node] = true;
    switch (regions_.kindOf(node)) {
      case Kind::Block: placeBlock(node, in); break;
      case Kind::Loop: placeLoop(regions_.loopOf(node), in); break;
      case Kind::Start: dispatch(node, in); break;
      default: goTo(jumpTargets_[node], in);
    }
    const std::vector<uint32_t>& children = regions_[node].children;
    std::copy_if(children.rbegin(), children.rend(), std::back_inserter(in.waiting),
                 [&](uint32_t child) { return !isPlaced_[child]; });
  }

  /// Goes on to the node's successors, where only the flags tell which.
  void dispatch(uint32_t node, Sequence& in) {
    const std::vector<uint32_t>& successors = regions_[node].successors;
    size_t left = successors.size();
    for (uint32_t next : successors) {
      if (!isJump(next)) {
        defer(next, in);
      } else if (--left == 0) {
        goTo(jumpTargets_[next], in);
      } else {
        Block* from = std::exchange(in.tail, function_.addBlock());
        guard(next, from, jumpTargets_[next], in.tail);
      }
    }
  }

  void placeLoop(uint32_t loop, Sequence& in) {
    const uint32_t node = regions_.nodeOf(loop, Kind::Loop);
    const uint32_t repeat = regions_.nodeOf(loop, Kind::Continue);
    const uint32_t latch = regions_.latchOf(loop);
    Block* header = function_.addBlock();
    goTo(header, in);
    header->merge = jumpTargets_[regions_.nodeOf(loop, Kind::Break)] = function_.addBlock();
    header->loopHint = std::exchange(nest_.vertices[nest_.loops[loop].members.front()].block->loopHint, {});
    if (latch == none) {
      header->continueTarget = jumpTargets_[repeat] = function_.addBlock();
      Builder(header->continueTarget).branch(header);
    } else {
      header->continueTarget = jumpTargets_[latch] = nest_.vertices[latch].block;
      jumpTargets_[repeat] = header;
      Sequence end{nullptr, in.depth};
      placeBlock(latch, end);
    }
    Block* body = function_.addBlock();
    Builder(header).branch(body);
    nested(regions_.nodeOf(loop, Kind::Start), body, in);
    resumeAt(header->merge, !regions_[node].successors.empty(), in);
    dispatch(node, in);
  }

  void placeBlock(uint32_t node, Sequence& in) {
    const LoopNest::Vertex& vertex = nest_.vertices[node];
    const Instruction& former = *layout_.formerTerminators[node];
    goTo(vertex.block, in);
    if (vertex.out.empty()) {
      Builder(vertex.block).emitLike(former, voidType, former.operands());
      return;
    }
    in.tail = vertex.block;
    if (regions_[node].successors.size() == 1 || former.literals.size() > mostSwitchCases) {
      dispatch(node, in);
    } else if (former.op == Op::Switch) {
      placeSwitch(node, former, in);
    } else {
      placeConditional(former.operand(0),
                       {regions_.firstStop(vertex.out[0]), regions_.firstStop(vertex.out[1])}, in);
    }
  }

  /// The side that goes on behind the selection while the other leaves from within it, or none.
  uint32_t sideThatGoesOn(uint32_t a, uint32_t b) const {
    const Regions::Node& first = regions_[a];
    const Regions::Node& second = regions_[b];
    if (!first.isClosed || !second.isClosed) return first.isClosed ? b : second.isClosed ? a : none;
    const auto weight = [](const Regions::Node& it) {
      return std::pair(it.subtreeRepeats > 0, it.subtreeSize);
    };
    return weight(first) > weight(second) ? a : b;
  }

  void placeConditional(Value* condition, std::array<uint32_t, 2> sides, Sequence& in) {
    Block* block = in.tail;
    const bool jumps = isJump(sides[0]) || isJump(sides[1]);
    const bool nests = !jumps && (canNest(sides[0], in) || canNest(sides[1], in));
    if (!jumps && !nests) {
      for (uint32_t side : sides) defer(side, in);
      return;
    }
    const uint32_t goesOn =
        canNest(sides[0], in) && canNest(sides[1], in) ? sideThatGoesOn(sides[0], sides[1]) : none;
    in.tail = isJump(sides[0]) && isJump(sides[1]) ? nullptr : function_.addBlock();
    if (nests) block->merge = in.tail;
    const auto targetOf = [&](uint32_t side) {
      if (isJump(side)) return jumpTargets_[side];
      if (nests && side != goesOn && canNest(side, in)) return arm(side, block->merge, in);
      defer(side, in);
      return in.tail;
    };
    Block* whenTrue = targetOf(sides[0]);
    Builder(block).branchIf(condition, whenTrue, targetOf(sides[1]));
  }

  /// Whether all the paths that leave a case, and no others but the switch's own, go on to another.
  bool fallsThrough(const Block* first, const Sequence& from, uint32_t switchNode) const {
    if (from.pending == 0) return false;
    const Regions::Node& next = regions_[lastDeferred_];
    const std::vector<uint32_t>& cases = regions_[switchNode].successors;
    // The last place where the cases meet is the end of the switch, not a part of it.
    return !isPlaced_[lastDeferred_] && std::ranges::binary_search(cases, lastDeferred_) &&
           !next.isConvergent && next.predecessors.size() == from.pending + 1 &&
           arrivals_[lastDeferred_] == from.pending && firstArrivals_[lastDeferred_] >= first->id() &&
           regions_[switchNode].children.back() != lastDeferred_;
  }

  /// A case that cannot be nested comes behind the switch, like any block where paths meet.
  void placeSwitch(uint32_t node, const Instruction& former, Sequence& in) {
    const LoopNest::Vertex& vertex = nest_.vertices[node];
    Block* merge = vertex.block->merge = function_.addBlock();
    std::unordered_map<uint32_t, Block*> caseOf;
    for (uint32_t stop : regions_[node].successors) {
      if (isJump(stop)) Builder(caseOf[stop] = function_.addBlock()).branch(jumpTargets_[stop]);
      if (!canNest(stop, in)) continue;
      Block* first = caseOf[stop] = function_.addBlock();
      Sequence body = nested(stop, first, in);
      while (fallsThrough(first, body, node)) {
        first = caseOf[lastDeferred_] = function_.addBlock();
        goTo(first, body);
        body = nested(lastDeferred_, first, in);
      }
      leave(body, merge, in);
    }
    for (uint32_t stop : regions_[node].successors) {
      if (caseOf.try_emplace(stop, merge).second) defer(stop, in);
    }

    std::unordered_map<const Value*, Block*> byFormerTarget;
    for (uint32_t edge : vertex.out) {
      byFormerTarget[nest_.vertices[nest_.edges[edge].to].block] = caseOf[regions_.firstStop(edge)];
    }
    std::vector<std::pair<Block*, uint64_t>> cases;
    for (size_t i = 0; i < former.literals.size(); ++i)
      cases.emplace_back(byFormerTarget[former.operand(i + 2)], former.literals[i]);
    // A case must be listed just before the one that it falls into, which was the next to be made.
    std::ranges::sort(cases, {},
                      [](const auto& entry) { return std::pair(entry.first->id(), entry.second); });
    Instruction* branch =
        Builder(vertex.block)
            .emit(Op::Switch, voidType, {former.operand(0), byFormerTarget[former.operand(1)]});
    for (const auto& [target, bits] : cases) {
      branch->addOperand(target);
      branch->literals.push_back(bits);
    }
    resumeAt(merge, !merge->uses().empty(), in);
  }

  const LoopNest& nest_;
  const Regions& regions_;
  Function& function_;
  std::vector<Block*> jumpTargets_;
  std::vector<uint32_t> arrivals_;       ///< Edges into each node that have been deferred.
  std::vector<uint32_t> firstArrivals_;  ///< The id of the newest block when the first of them was.
  uint32_t lastDeferred_ = none;
  std::vector<bool> isPlaced_;
  Layout layout_;
};

}  // namespace

Layout layOut(const LoopNest& nest, const Regions& regions) { return Arranger(nest, regions).run(); }

}  // namespace scoria::translator
