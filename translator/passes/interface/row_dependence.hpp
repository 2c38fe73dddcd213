#pragma once

// What differs between work-items of one group that have the same first local id and different second ones.

#include <vector>

#include "translator/ir/control_flow.hpp"

namespace scoria::translator {

/// Code in which such work-items may go different ways: the terminator of `head`, and `blocks`. It is entered
/// only from the head, and left only for `exit`, or by returning if that is null.
struct Detour {
  ir::Block* head = nullptr;
  std::vector<ir::Block*> blocks;
  ir::Block* exit = nullptr;
};

class RowDependence {
 public:
  /// The kernel makes no calls, and its ids are Inputs.
  explicit RowDependence(const ir::Dominators& dominators);

  /// Whether the instruction's operands or result may differ. All that is in a detour counts.
  bool varies(const ir::Value* value) const { return varies_.get(value); }
  /// They share no block. Every branch that varies is in one.
  const std::vector<Detour>& detours() const { return detours_; }
  bool isInDetour(const ir::Block* block) const { return headOf_.get(block) != nullptr; }

 private:
  void mark(const ir::Instruction* instruction);
  void enclose(ir::Block* branching);
  bool grow(Detour& detour, const ir::Block* branching) const;
  bool isWhole(const Detour& detour, const ir::Block* branching) const;

  const ir::Dominators& dominators_;
  ir::ValueMap<bool> varies_;
  ir::ValueMap<ir::Block*> headOf_;
  std::vector<const ir::Instruction*> pending_;
  std::vector<Detour> detours_;
};

/// Whether it is an id that depends on the second local id.
bool isRowId(const ir::Instruction& instruction);

}  // namespace scoria::translator
