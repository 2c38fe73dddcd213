#include "translator/passes/interface/mergeable_rows.hpp"

#include <algorithm>
#include <numeric>

#include "translator/passes/memory/access.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr size_t mostInstructions = 2500;
constexpr size_t mostBlocks = 200;
constexpr double mostWorkPerSharedLoad = 30;
/// For all the rows together.
constexpr int mostLiveWords = 88;

/// The instructions in reverse post-order, where a loop is the stretch that its back edges span.
class Listing {
 public:
  struct Stretch {
    size_t first;
    size_t last;
    bool has(size_t position) const { return first <= position && position <= last; }
  };

  explicit Listing(const Dominators& dominators) {
    for (const Block* block : dominators.order()) {
      for (const Instruction* it : *block) {
        positions_[it] = instructions.size();
        instructions.push_back(it);
      }
    }
    for (const Block* header : dominators.order()) {
      Stretch loop{positionOf(header->first()), 0};
      for (const Block* before : header->predecessors())
        loop.last = std::max(loop.last, positionOf(before->terminator()));
      if (loop.last > loop.first) loops_.push_back(loop);
    }
  }

  size_t positionOf(const Instruction* it) const { return positions_.get(it); }

  /// A guess at how often it runs.
  double frequencyOf(const Instruction* it) const {
    constexpr double rounds = 16;
    double frequency = 1;
    for (const Stretch& loop : loops_) frequency *= loop.has(positionOf(it)) ? rounds : 1;
    return frequency;
  }

  /// A value that a loop uses but does not compute lives all through it.
  Stretch lifeOf(const Instruction* it) const {
    Stretch life{positionOf(it), positionOf(it)};
    for (const auto& [user, operand] : it->uses()) {
      const size_t at =
          positionOf(user->op == Op::Phi ? user->incomingBlock(operand / 2)->terminator() : user);
      life.last = std::max(life.last, at);
      for (const Stretch& loop : loops_) {
        if (loop.has(at) && !loop.has(life.first)) life.last = std::max(life.last, loop.last);
      }
    }
    return life;
  }

  std::vector<const Instruction*> instructions;

 private:
  ValueMap<size_t> positions_;
  std::vector<Stretch> loops_;
};

/// The most registers that one row needs for itself.
int liveWords(const Listing& listing, const RowDependence& rows) {
  std::vector<int> changes(listing.instructions.size());
  for (const Instruction* it : listing.instructions) {
    if (!rows.varies(it) || !(it->type().isInt() || it->type().isFloat())) continue;
    const auto words = static_cast<int>((it->type().bytes() + 3) / 4);
    const Listing::Stretch life = listing.lifeOf(it);
    changes[life.first] += words;
    changes[life.last] -= words;
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return std::ranges::max(changes);
}

}  // namespace

bool isPlainAndTiled(const Translation& translation) {
  const Module& module = translation.module;
  const auto isPrivate = [](const Variable* variable) { return variable->type().space == Space::Private; };
  if (!translation.hasLocalVariable() || translation.reflection.usesSubgroups ||
      module.functions().size() != 1 || module.kernel()->blocks().size() > mostBlocks ||
      std::ranges::any_of(module.variables(), isPrivate))
    return false;
  size_t size = 0;
  bool hasRows = false;
  bool mayWait = false;
  forEachInstruction(module, [&](const Instruction& it) {
    ++size;
    hasRows |= isRowId(it);
    mayWait |= isAtomic(it) || it.has(Flag::Volatile) || it.op == Op::MemoryBarrier;
  });
  return hasRows && !mayWait && size <= mostInstructions;
}

/// Merging pays where a good part of the work is in loads from local memory that all rows make alike.
uint8_t mergeableRows(const Dominators& dominators, const RowDependence& rows) {
  const Listing listing(dominators);
  double work = 0;
  double sharedLoads = 0;
  for (const Instruction* it : listing.instructions) {
    if (it->op == Op::ControlBarrier && rows.varies(it)) return 1;
    const double times = listing.frequencyOf(it);
    work += times;
    if (it->op == Op::Load && accessedSpace(*it) == Space::Local && !rows.varies(it) && times > 1)
      sharedLoads += times * it->type().lanes;
  }
  if (sharedLoads * mostWorkPerSharedLoad < work) return 1;
  const int words = liveWords(listing, rows);
  return 4 * words <= mostLiveWords ? 4 : 2 * words <= mostLiveWords ? 2 : 1;
}

}  // namespace scoria::translator
