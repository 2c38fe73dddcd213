#pragma once

#include <span>

#include "translator/passes/memory/offset.hpp"
#include "translator/target.hpp"

namespace scoria::translator {

/// A load, store or atomic in local or private memory.
struct ArrayAccess {
  ir::Instruction* instruction;
  bool isShared;  ///< Whether it is in local memory.
  uint64_t alignment;
  uint64_t termAlignment;  ///< Of the part of its address that is not constant.
};

/// The element type of the array that serves these accesses best. There is at least one, and all are in one
/// space.
ir::Type chooseElement(std::span<const ArrayAccess> accesses, const Target& target);

/// Whether the access is as direct in an array of `element` as in one of its own type.
bool suitsElement(const ArrayAccess& access, ir::Type element, const Target& target);

/// Makes the access at an offset into an array whose element was chosen for it, and gives its result.
ir::Value* emitArrayAccess(const ArrayAccess& access, ir::Variable& array, const Offset& offset);

}  // namespace scoria::translator
