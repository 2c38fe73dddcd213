#pragma once

// Values that a Vulkan driver's optimiser cannot work out, since it cannot tell that a dispatch has a group.

#include <spirv/unified1/GLSL.std.450.h>

#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {

inline ir::Value* opaqueNonZero(ir::Builder& b) { return readInput(b, spv::BuiltIn::NumWorkgroups, 2); }

/// Its low 27 bits are unknown.
inline ir::Value* opaqueZero(ir::Builder& b, ir::Type type) {
  ir::Value* word = b.shiftRight(b.glsl(GLSLstd450FindUMsb, {opaqueNonZero(b)}), 5);
  return b.splat(b.zeroResize(word, type.bits), type.lanes);
}

inline ir::Value* opaque(ir::Builder& b, ir::Value* integer) {
  return b.bitXor(integer, opaqueZero(b, integer->type()));
}

}  // namespace scoria::translator
