#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {

/// A zero of whose low bits a driver's optimiser knows nothing, since it cannot tell that a dispatch has a
/// group.
inline ir::Value* opaqueZero(ir::Builder& b, ir::Type type) {
  ir::Value* topBit = b.glsl(GLSLstd450FindUMsb, {readInput(b, spv::BuiltIn::NumWorkgroups, 2)});
  return b.splat(b.zeroResize(b.shiftRight(topBit, 5), type.bits), type.lanes);
}

inline ir::Value* opaque(ir::Builder& b, ir::Value* integer) {
  return b.bitXor(integer, opaqueZero(b, integer->type()));
}

}  // namespace scoria::translator
