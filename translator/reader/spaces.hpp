#pragma once

// What SPIR-V asks about address spaces, in the IR's terms.

#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"

namespace scoria::translator::reader {

inline constexpr spv::MemorySemanticsMask allMemory =
    spv::MemorySemanticsMask::WorkgroupMemory | spv::MemorySemanticsMask::CrossWorkgroupMemory;

inline ir::Value* isInSpace(ir::Builder& b, ir::Value* generic, ir::Space space) {
  return b.emit(ir::Op::IsInSpace, ir::boolean, {generic}, {ir::literalOf(space)});
}

/// Null if the pointer is into another space.
inline ir::Value* castIfInSpace(ir::Builder& b, ir::Value* generic, ir::Space space) {
  ir::Value* cast = b.emit(ir::Op::CastSpace, ir::Type::pointer(space), {generic});
  return b.select(isInSpace(b, generic, space), cast, b.zero(cast->type()));
}

/// The memory semantics that order accesses through the pointer.
inline ir::Value* semanticsFor(ir::Builder& b, ir::Value* generic) {
  using enum spv::MemorySemanticsMask;
  return b.select(isInSpace(b, generic, ir::Space::Local),
                  b.constant(ir::i32, ir::literalOf(WorkgroupMemory)),
                  b.constant(ir::i32, ir::literalOf(CrossWorkgroupMemory)));
}

}  // namespace scoria::translator::reader
