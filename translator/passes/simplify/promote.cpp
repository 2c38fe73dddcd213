#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "translator/ir/builder.hpp"
#include "translator/passes/simplify/simplifier.hpp"
#include "translator/passes/simplify/simplify.hpp"
#include "translator/passes/simplify/ssa_builder.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// An object that is copied in longer runs than this stays in memory.
constexpr uint64_t longestCopy = 1024;
/// Pointers in promoted objects reveal more objects to promote, a level for each round.
constexpr unsigned mostRounds = 8;

struct Access {
  Instruction* instruction;
  uint32_t operand;  ///< That of the address.
  uint64_t offset;
  uint64_t bytes;
};

/// Bytes that every load and store takes whole or not at all.
struct Piece {
  uint64_t offset;
  Type type;
};

struct Object {
  std::vector<Instruction*> addresses;  ///< The Alloca, then each after the one that it derives from.
  std::vector<Access> accesses;
  std::vector<Piece> pieces;
};

Type accessedType(const Instruction& access) {
  return access.op == Op::Load ? access.type() : access.operand(1)->type();
}

/// The object, if all that is ever done with its address is to access it at constant offsets.
std::optional<Object> findAccesses(Instruction& allocation) {
  const uint64_t size = allocation.literals[0];
  Object object{{&allocation}};
  std::vector<uint64_t> offsets{0};
  for (size_t i = 0; i < object.addresses.size(); ++i) {
    for (const Use& use : object.addresses[i]->uses()) {
      Instruction& user = *use.user;
      const Constant* last = user.operands().back()->as<Constant>();
      uint64_t bytes = 0;
      if (user.op == Op::CastSpace || (user.op == Op::PtrAdd && last != nullptr)) {
        object.addresses.push_back(&user);
        offsets.push_back(offsets[i] + (last != nullptr
                                            ? static_cast<uint64_t>(last->signedValue()) * user.literals[0]
                                            : 0));
        continue;
      }
      if (user.op == Op::Load || (user.op == Op::Store && use.operand == 0)) {
        bytes = accessedType(user).bytes();
      } else if (user.op == Op::MemCopy && last != nullptr && last->bits() <= longestCopy) {
        bytes = last->bits();
      }
      // Volatile does not matter: nothing else can see the object.
      if (bytes == 0 || offsets[i] > size || bytes > size - offsets[i]) return std::nullopt;
      object.accesses.push_back({&user, use.operand, offsets[i], bytes});
    }
  }
  return object;
}

/// Covers the bytes with aligned integers; words in fours where `alignment` lets a copy move them so.
void addPlainPieces(std::vector<Piece>& pieces, uint64_t begin, uint64_t end, uint64_t alignment) {
  while (begin < end) {
    const auto bytes =
        static_cast<unsigned>(std::bit_floor(std::min(end - begin, alignmentAt(alignment, begin))));
    pieces.push_back({begin, bytes > 4 ? i32.withLanes(bytes / 4) : Type::integer(8 * bytes)});
    begin += bytes;
  }
}

void cutIntoPieces(Object& object) {
  std::vector<uint64_t> cuts;
  for (const Access& access : object.accesses)
    cuts.insert(cuts.end(), {access.offset, access.offset + access.bytes});
  std::sort(cuts.begin(), cuts.end());
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  // Each span between two cuts takes its type from an access: the whole of one if possible, else some lanes.
  struct Span {
    Type type;
    bool isExact = false;
    bool isAccessed = false;
    bool isOnlyCopied = true;
  };
  std::vector<Span> spans(cuts.size());
  for (const Access& access : object.accesses) {
    auto i = static_cast<size_t>(std::lower_bound(cuts.begin(), cuts.end(), access.offset) - cuts.begin());
    for (; cuts[i] < access.offset + access.bytes; ++i) {
      Span& span = spans[i];
      span.isAccessed = true;
      if (access.instruction->op == Op::MemCopy) continue;
      span.isOnlyCopied = false;
      const Type type = accessedType(*access.instruction);
      const auto bytes = static_cast<unsigned>(cuts[i + 1] - cuts[i]);
      const bool isLanes = bytes % type.laneBytes() == 0 && (cuts[i] - access.offset) % type.laneBytes() == 0;
      if (!isLanes || (span.isExact && !(type.isPointer() && bytes == access.bytes))) continue;
      span.type = type.withLanes(bytes / type.laneBytes());
      span.isExact = bytes == access.bytes;
    }
  }
  for (size_t i = 0; i < spans.size(); ++i) {
    if (!spans[i].type.isVoid()) {
      object.pieces.push_back({cuts[i], spans[i].type});
    } else if (spans[i].isAccessed) {
      addPlainPieces(object.pieces, cuts[i], cuts[i + 1], spans[i].isOnlyCopied ? 16 : 4);
    }
  }
}

/// The indices of the pieces that make up the access.
std::pair<size_t, size_t> piecesOf(const Object& object, const Access& access) {
  const auto indexAt = [&](uint64_t offset) {
    return static_cast<size_t>(std::ranges::lower_bound(object.pieces, offset, {}, &Piece::offset) -
                               object.pieces.begin());
  };
  return {indexAt(access.offset), indexAt(access.offset + access.bytes)};
}

/// Replaces a MemCopy with loads and stores of the object's pieces.
void expandCopy(const Object& object, const Access& access) {
  Instruction& copy = *access.instruction;
  Builder b(&copy);
  const auto [first, last] = piecesOf(object, access);
  for (size_t i = first; i < last; ++i) {
    const uint64_t offset = object.pieces[i].offset - access.offset;
    const auto at = [&](size_t side) {
      return b.pointerOffset(copy.operand(side), static_cast<int64_t>(offset));
    };
    Instruction* value = b.load(object.pieces[i].type, at(1), alignmentAt(copy.literals[1], offset));
    value->flags = b.store(at(0), value, alignmentAt(copy.literals[0], offset))->flags = copy.flags;
  }
  copy.erase();
}

class Promoter {
 public:
  explicit Promoter(Function& function) : function_(function) {}

  bool promoteAll() {
    std::vector<Instruction*> allocations;
    for (Instruction* instruction : *function_.entry()) {
      if (instruction->op == Op::Alloca) allocations.push_back(instruction);
    }
    if (allocations.empty()) return false;
    removeUnreachableBlocks(function_);
    expandCopies(allocations);
    size_t promoted = 0;
    for (Instruction* allocation : allocations) {
      std::optional<Object> object = findAccesses(*allocation);
      if (!object) continue;
      split(*object);
      ++promoted;
    }
    if (promoted > 0) buildValues();
    return promoted > 0;
  }

 private:
  /// An object that is more than copied goes first, so that the others take on its types.
  static void expandCopies(const std::vector<Instruction*>& allocations) {
    for (const bool needsTypes : {true, false}) {
      for (Instruction* allocation : allocations) {
        std::optional<Object> object = findAccesses(*allocation);
        const auto isCopy = [](const Access& access) { return access.instruction->op == Op::MemCopy; };
        if (!object || std::ranges::none_of(object->accesses, isCopy)) continue;
        if (needsTypes && std::ranges::all_of(object->accesses, isCopy)) continue;
        cutIntoPieces(*object);
        for (const Access& access : object->accesses) {
          if (isCopy(access) && access.instruction->block() != nullptr) expandCopy(*object, access);
        }
      }
    }
  }

  /// Gives each piece an Alloca of its own, a slot, which is only loaded and stored as one type.
  void split(Object& object) {
    cutIntoPieces(object);
    const size_t firstSlot = slots_.size();
    for (const Piece& piece : object.pieces) {
      slots_.push_back({Builder(function_.entry()).allocate(piece.type.bytes(), 1), piece.type});
    }
    for (const Access& access : object.accesses) {
      Instruction& it = *access.instruction;
      const auto [first, last] = piecesOf(object, access);
      if (last == first + 1 && object.pieces[first].type == accessedType(it)) {
        it.setOperand(0, slots_[firstSlot + first].address);
        continue;
      }
      Builder b(&it);
      std::vector<Value*> loaded;
      for (size_t i = first; i < last; ++i) {
        const Slot& slot = slots_[firstSlot + i];
        if (it.op == Op::Load) {
          loaded.push_back(b.load(slot.type, slot.address, 1));
        } else {
          const auto offset = static_cast<unsigned>(object.pieces[i].offset - access.offset);
          b.store(slot.address, b.extractBytes(it.operand(1), offset, slot.type), 1);
        }
      }
      if (!loaded.empty())
        it.replaceAllUsesWith(loaded.size() == 1 ? b.bitcast(loaded[0], it.type())
                                                 : b.joinBytes(loaded, it.type()));
      it.erase();
    }
    for (size_t i = object.addresses.size(); i-- > 0;) object.addresses[i]->erase();
  }

  void buildValues() {
    std::unordered_map<const Value*, Slot*> byAddress;
    for (Slot& slot : slots_) byAddress[slot.address] = &slot;
    forEachInstruction(function_, [&](Instruction& it) {
      if (it.op != Op::Load && it.op != Op::Store) return;
      if (const auto found = byAddress.find(it.operand(0)); found != byAddress.end())
        found->second->accesses.push_back(&it);
    });
    SsaBuilder ssa(function_);
    for (const Slot& slot : slots_) {
      ssa.startVariable(slot.type);
      for (const Instruction* access : slot.accesses) {
        if (access->op == Op::Store) ssa.define(access->block(), access->operand(1));
      }
      // All questions come first, since a definition may be one of the loads.
      std::vector<std::pair<Instruction*, Value*>> replacements;
      const Block* block = nullptr;
      Value* held = nullptr;
      for (Instruction* access : slot.accesses) {
        if (access->op == Op::Store) {
          held = access->operand(1);
        } else {
          if (access->block() != block) held = ssa.atStart(access->block());
          replacements.emplace_back(access, held);
        }
        block = access->block();
      }
      for (Instruction* access : slot.accesses) access->erase();
      for (const auto& [load, value] : replacements) {
        forwarded_[load] = forwarded_.contains(value) ? forwarded_[value] : value;
        load->replaceAllUsesWith(forwarded_[load]);
      }
      slot.address->erase();
    }
    removeTrivialPhis(function_);
  }

  struct Slot {
    Instruction* address;
    Type type;
    std::vector<Instruction*> accesses;  ///< In reverse post-order.
  };

  Function& function_;
  std::vector<Slot> slots_;
  std::unordered_map<const Value*, Value*> forwarded_;
};

}  // namespace

bool promoteIn(Function& function) {
  unsigned rounds = 0;
  while (rounds < mostRounds && !function.blocks().empty() && Promoter(function).promoteAll()) ++rounds;
  return rounds > 0;
}

void promotePrivateObjects(Translation& translation) {
  for (Function* function : translation.module.functions()) promoteIn(*function);
}

}  // namespace scoria::translator
