#pragma once

#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/reflection.hpp"

namespace scoria::translator {

/// Reads an i32, an i64 or a pointer. All reads of one parameter must have the same size. Spill gives
/// the address of the bytes of argument `index`, which it sends to the spill buffer.
inline ir::Value* readParameter(ir::Builder& b, ir::Type type, ParameterKind kind, uint64_t index = 0,
                                uint64_t offset = 0) {
  return b.emit(ir::Op::Parameter, type, {}, {ir::literalOf(kind), index, offset});
}

inline ir::Value* readInput(ir::Builder& b, spv::BuiltIn builtIn, uint64_t axis = 0) {
  return b.emit(ir::Op::Input, ir::i32, {}, {ir::literalOf(builtIn), axis});
}

/// `alignment` is a power of two.
constexpr uint64_t roundUp(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

/// That of OpenCL's largest type, and so the least that a buffer or a local argument has.
inline constexpr uint64_t argumentAlignment = 128;
inline constexpr uint64_t spillAlignment = 16;

}  // namespace scoria::translator
