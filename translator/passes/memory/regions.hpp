#pragma once

// Local and private objects that one pointer may point into must share an array: they form a region.

#include <deque>
#include <vector>

#include "translator/passes/memory/array_access.hpp"
#include "translator/passes/memory/pointer_flow.hpp"
#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// No local or private object lies below this address.
inline constexpr uint64_t firstArrayAddress = 1 << 16;

/// A pointer as an offset from its root: an object, a constant, or a pointer that is chosen at run time.
struct Derivation {
  ir::Value* root = nullptr;
  Offset offset;
};

struct Region {
  std::vector<ir::Value*> objects;
  std::vector<ArrayAccess> accesses;
  bool isObserved = false;  ///< Whether its addresses meet integers.
  bool hasViews = false;    ///< Whether each access has an aliased array of its own type.
  ir::Type element;         ///< Of its array, if it has just one.
  /// A pointer that exists at run time is a 32-bit handle: its address in these units.
  uint64_t granule = largestUsefulAlignment;
  uint64_t address = 0;  ///< Of its first byte. Where addresses are not observed, 0 saves subtracting it.
  /// The objects of fixed size take `size` bytes. Local arguments follow, each padded to `argumentPadding`.
  uint64_t size = 0;
  std::vector<uint32_t> sizeConstants;
  uint64_t argumentPadding = 1;
};

/// The regions of one address space, laid out.
class MemoryRegions {
 public:
  struct Place {
    uint64_t bytes = 0;
    size_t argumentsBefore = 0;
  };

  MemoryRegions(const PointerFlow& flow, const Alignments& alignments,
                const std::vector<ir::Instruction*>& accesses, ir::Space space,
                const Translation& translation);

  /// Those of the space, in the order of the PointerFlow.
  const std::vector<ir::Value*>& pointers() const { return pointers_; }
  const std::deque<Region>& all() const { return regions_; }
  const Region& of(const ir::Value* pointer) const { return *regionOf_.get(pointer); }
  const Derivation& derivation(const ir::Value* pointer) const { return *derivationOf_.get(pointer); }
  Place placeOf(const ir::Value* object) const { return places_.get(object); }

 private:
  void derive(ir::Value* pointer);
  void connect(const PointerFlow& flow);
  ir::Value* leaderOf(ir::Value* pointer);
  void join(ir::Value* a, ir::Value* b);
  void collect(const std::vector<ir::Instruction*>& accesses);
  void layOut(Region& region, uint64_t& nextAddress);

  const Alignments& alignments_;
  const Target& target_;
  std::vector<ir::Value*> pointers_;
  std::deque<Derivation> derivations_;
  std::deque<Region> regions_;
  ir::ValueMap<const Derivation*> derivationOf_;
  ir::ValueMap<ir::Value*> parents_;
  ir::ValueMap<Region*> regionOf_;
  ir::ValueMap<Place> places_;
};

/// A Variable or an Alloca.
bool isObject(const ir::Value* pointer);

/// Raises the alignment of local and private objects as far as it takes no padding, which lets accesses be
/// wider.
void raiseAlignment(ir::Value* object);

inline bool isComparison(const ir::Instruction& instruction) {
  return instruction.op >= ir::Op::IEqual && instruction.op <= ir::Op::SGreaterThanEqual;
}

}  // namespace scoria::translator
