#pragma once

// What loads, stores and atomics have in common.

#include <algorithm>
#include <bit>

#include "translator/ir/builder.hpp"

namespace scoria::translator {

/// Of a power of two.
constexpr unsigned exponentOf(uint64_t size) { return static_cast<unsigned>(std::countr_zero(size)); }

inline bool isAtomic(const ir::Instruction& instruction) {
  return hasTrait(instruction.op, ir::trait::Atomic);
}

/// The pointer of an access is its first operand.
inline bool isAccess(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::Load || instruction.op == ir::Op::Store || isAtomic(instruction);
}

inline bool readsMemory(const ir::Instruction& access) { return !access.type().isVoid(); }
inline bool writesMemory(const ir::Instruction& access) {
  return access.op != ir::Op::Load && access.op != ir::Op::AtomicLoad;
}

inline ir::Space accessedSpace(const ir::Instruction& access) { return access.operand(0)->type().space; }

inline ir::Type accessedType(const ir::Instruction& access) {
  return readsMemory(access) ? access.type() : access.operand(1)->type();
}

inline uint64_t declaredAlignment(const ir::Instruction& access) {
  return isAtomic(access) ? accessedType(access).bytes() : access.literals[0];
}

/// A part of a load or store, with its flags.
inline ir::Value* loadLike(ir::Builder& b, const ir::Instruction& access, ir::Type type, ir::Value* pointer,
                           uint64_t alignment) {
  ir::Instruction* load = b.load(type, pointer, alignment);
  load->flags = access.flags;
  return load;
}
inline ir::Value* storeLike(ir::Builder& b, const ir::Instruction& access, ir::Value* pointer,
                            ir::Value* value, uint64_t alignment) {
  ir::Instruction* store = b.store(pointer, value, alignment);
  store->flags = access.flags;
  return store;
}

}  // namespace scoria::translator
