#pragma once

// Accesses to memory whose words are wider than the value, or of another type.

#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/target.hpp"

namespace scoria::translator {

/// Builder's joinBytes and extractBytes, but narrow lanes that fill whole words are not taken apart.
ir::Value* joinPieces(ir::Builder& b, std::vector<ir::Value*> pieces, ir::Type type);
ir::Value* takePiece(ir::Builder& b, ir::Value* value, unsigned offset, ir::Type type);

/// A value's place in a word of memory.
struct Field {
  ir::Value* pointer;  ///< To the word.
  ir::Type word;       ///< A scalar.
  ir::Value* shift;    ///< In bits, as an i32; unused when the value fills the word.
};

ir::Value* extractField(ir::Builder& b, const Field& field, ir::Value* word, ir::Type type);
ir::Value* insertField(ir::Builder& b, const Field& field, ir::Value* word, ir::Value* value);

/// Stores part of a word whose other parts other work-items may be writing.
ir::Value* storeSharedField(ir::Builder& b, const Field& field, ir::Value* value, spv::Scope scope);

/// Whether the device has this float atomic, so that its word may be a float.
bool isNativeFloatAtomic(const ir::Instruction& atomic, const Target& target);

/// What an atomic that writes leaves in memory that held `old`.
ir::Value* applyAtomic(ir::Builder& b, const ir::Instruction& atomic, ir::Value* old);

/// The atomic, on a field of an integer word (or a float word, if it is native). Where the device has no such
/// instruction, that is a compare-exchange loop.
ir::Value* emitAtomic(ir::Builder& b, const ir::Instruction& atomic, const Field& field);

}  // namespace scoria::translator
