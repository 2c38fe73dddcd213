#pragma once

// Values that a Vulkan driver's optimiser cannot work out, since it cannot tell that a dispatch has a group.

#include <spirv/unified1/GLSL.std.450.h>

#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {

/// The axis whose count of groups is used. What a comparison tells the optimiser of one must not undo the
/// other.
enum class Secret : uint8_t { Compared = 1, Kept = 2 };

inline ir::Value* opaqueNonZero(ir::Builder& b, Secret secret = Secret::Kept) {
  return readInput(b, spv::BuiltIn::NumWorkgroups, ir::literalOf(secret));
}

/// Its low 27 bits are unknown.
inline ir::Value* opaqueZero(ir::Builder& b, ir::Type type, Secret secret = Secret::Kept) {
  ir::Value* word = b.shiftRight(b.glsl(GLSLstd450FindUMsb, {opaqueNonZero(b, secret)}), 5);
  return b.splat(b.zeroResize(word, type.bits), type.lanes);
}

inline ir::Value* opaque(ir::Builder& b, ir::Value* integer, Secret secret = Secret::Kept) {
  return b.bitXor(integer, opaqueZero(b, integer->type(), secret));
}

}  // namespace scoria::translator
