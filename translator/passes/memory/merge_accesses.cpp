#include <map>

#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/alignments.hpp"
#include "translator/passes/memory/memory.hpp"
#include "translator/passes/memory/regions.hpp"
#include "translator/passes/memory/words.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr unsigned widestAccess = 16;

struct Member {
  Instruction* access;
  size_t position;  ///< In its block.
  uint64_t alignment;
};

/// Loads or stores at constant offsets from one base, which may all be made at the same time.
using Group = std::map<int64_t, Member>;

std::pair<Value*, int64_t> baseAndOffset(Value* pointer) {
  const Instruction* sum = pointer->as(Op::PtrAdd);
  const Constant* index = sum != nullptr ? sum->operand(1)->as<Constant>() : nullptr;
  if (index == nullptr) return {pointer, 0};
  return {sum->operand(0),
          static_cast<int64_t>(static_cast<uint64_t>(index->signedValue()) * sum->literals[0])};
}

uint64_t distance(int64_t from, int64_t to) {
  return static_cast<uint64_t>(to) - static_cast<uint64_t>(from);
}

unsigned sizeOf(const Member& member) { return accessedType(*member.access).bytes(); }

/// Loads meet at the first of them, and stores at the last.
void merge(Group::const_iterator begin, Group::const_iterator end, unsigned bytes) {
  const auto positionOf = [](const auto& entry) { return entry.second.position; };
  const bool isLoad = begin->second.access->op == Op::Load;
  const auto meeting = isLoad ? std::ranges::min_element(begin, end, {}, positionOf)
                              : std::ranges::max_element(begin, end, {}, positionOf);
  const Instruction& model = *meeting->second.access;
  const Type own = accessedType(model).scalar();
  const Type lane = own.bits >= 32 || bytes < 4 ? own : i32;
  const Type type = lane.withLanes(bytes / lane.bytes());

  Builder b(meeting->second.access);
  Value* pointer = b.pointerOffset(model.operand(0), begin->first - meeting->first);
  if (isLoad) {
    Value* whole = loadLike(b, model, type, pointer, bytes);
    for (auto at = begin; at != end; ++at) {
      Instruction& part = *at->second.access;
      part.replaceAllUsesWith(
          takePiece(b, whole, static_cast<unsigned>(at->first - begin->first), part.type()));
    }
  } else {
    std::vector<Value*> parts;
    for (auto at = begin; at != end; ++at) parts.push_back(at->second.access->operand(1));
    storeLike(b, model, pointer, joinPieces(b, parts, type), bytes);
  }
  for (auto at = begin; at != end; ++at) at->second.access->erase();
}

/// Merges each run of members that fills an aligned power of two of bytes.
void mergeRuns(const Group& group) {
  for (auto begin = group.begin(); begin != group.end();) {
    const uint64_t limit = std::min<uint64_t>(begin->second.alignment, widestAccess);
    auto end = std::next(begin);
    unsigned runBytes = 0;
    unsigned bytes = sizeOf(begin->second);
    for (auto next = end; next != group.end() && distance(begin->first, next->first) == bytes;) {
      bytes += sizeOf((next++)->second);
      if (bytes > limit) break;
      if (std::has_single_bit(bytes)) std::tie(end, runBytes) = std::pair(next, bytes);
    }
    if (runBytes != 0) merge(begin, end, runBytes);
    begin = end;
  }
}

bool overlaps(const Group& group, int64_t offset, unsigned bytes) {
  const auto after = group.lower_bound(offset);
  if (after != group.end() && distance(offset, after->first) < bytes) return true;
  return after != group.begin() &&
         distance(std::prev(after)->first, offset) < sizeOf(std::prev(after)->second);
}

class GroupFinder {
 public:
  GroupFinder(const Module& module, bool mergesLocalScalars)
      : alignments_(module), mergesLocalScalars_(mergesLocalScalars) {
    forEachInstruction(module, [&](Instruction& instruction) { visit(instruction); });
  }

  const std::vector<Group>& groups() const { return groups_; }

 private:
  /// Positions in groups_, by the id of the base.
  using Open = std::map<uint32_t, size_t>;

  struct Pending {
    Open loads;
    Open stores;
  };

  void visit(Instruction& instruction) {
    ++position_;
    if (isAccess(instruction) && accessedSpace(instruction) == Space::Private) return;
    if (!isAccess(instruction) || isAtomic(instruction) || instruction.has(Flag::Volatile)) {
      if (instruction.isTerminator()) readOnlyLoads_.clear();
      if (instruction.hasEffects()) buffers_ = local_ = {};
    } else if (instruction.has(Flag::ReadOnly)) {
      add(readOnlyLoads_, instruction);
    } else {
      visitMutable(instruction, accessedSpace(instruction) == Space::Local ? local_ : buffers_);
    }
  }

  void visitMutable(Instruction& access, Pending& pending) {
    const Type type = accessedType(access);
    const bool mayMerge =
        &pending != &local_ || (mergesLocalScalars_ ? !type.isVector() && type.bits >= 32 : type.isVector());
    const bool isLoad = access.op == Op::Load;
    // Another base may name the same bytes.
    const bool joinsStores =
        !isLoad && mayMerge && pending.stores.contains(baseAndOffset(access.operand(0)).first->id());
    if (!joinsStores) pending.stores.clear();
    if (!isLoad) pending.loads.clear();
    if (mayMerge) add(isLoad ? pending.loads : pending.stores, access);
  }

  void add(Open& open, Instruction& access) {
    const auto [base, offset] = baseAndOffset(access.operand(0));
    const Member member{&access, position_, alignments_.ofAccess(access)};
    const auto [entry, isNew] = open.try_emplace(base->id());
    if (isNew || overlaps(groups_[entry->second], offset, sizeOf(member))) {
      entry->second = groups_.size();
      groups_.emplace_back();
    }
    groups_[entry->second].emplace(offset, member);
  }

  Alignments alignments_;
  bool mergesLocalScalars_;
  std::vector<Group> groups_;
  Open readOnlyLoads_;
  Pending buffers_;
  Pending local_;
  size_t position_ = 0;
};

}  // namespace

void mergeAccesses(Translation& translation) {
  // Merging local scalars turns their array into one of vectors, with lanes chosen at run time. A GPU's
  // driver does better by itself. On a CPU that choice is free, but it would cut the other accesses to
  // vectors apart.
  const bool mergesLocalScalars = translation.target.has(Feature::CpuLanes);
  for (Variable* variable : translation.module.variables()) {
    if (mergesLocalScalars && variable->type().space == Space::Local) raiseAlignment(variable);
  }
  const GroupFinder finder(translation.module, mergesLocalScalars);
  for (const Group& group : finder.groups()) mergeRuns(group);
}

}  // namespace scoria::translator
