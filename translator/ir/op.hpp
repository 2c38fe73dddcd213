#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace scoria::ir {

enum class Op : uint8_t {
#define SPIRV_OP(name, traits) name,
#define OWN_OP(name, traits) name,
#include "translator/ir/ops.def"
#undef SPIRV_OP
#undef OWN_OP
};

namespace trait {
enum : unsigned {
  Pure = 1,             ///< The result depends on operands and literals alone.
  Lanewise = 2 | Pure,  ///< Each lane depends on the same lane of each operand alone.
  Commutative = 4,
  Unique = 8,  ///< Without effects, but two alike are not one value.
  Reads = 16,
  Writes = 32,
  Atomic = 64 | Reads | Writes,
  Convergent = 128,  ///< Work-items execute it together.
  Terminator = 256,
};
}  // namespace trait

struct OpInfo {
  Op op;
  std::string_view name;
  unsigned traits;
  uint32_t spirvOpcode;  ///< 0 for the IR's own operations.
};

std::span<const OpInfo> allOps();
const OpInfo& info(Op op);
inline bool hasTrait(Op op, unsigned wanted) { return (info(op).traits & wanted) == wanted; }
/// The SPIRV_OP with this opcode.
std::optional<Op> opForSpirv(uint32_t opcode);

/// What an instruction may carry beside its operands and literals.
enum class Flag : uint16_t {
  NoSignedWrap = 1,
  NoUnsignedWrap = 2,
  Saturate = 4,
  Contract = 8,  ///< May be fused with a neighbouring multiplication or addition that allows it too.
  Relaxed = 16,  ///< May be reassociated, and needs only the accuracy of relaxed maths.
  Native = 32,   ///< The hardware's own accuracy is enough: no pass lowers it further.
  Volatile = 64,
  Coherent = 128,   ///< An access that barriers and atomics order: non-private, made available or visible.
  ReadOnly = 256,   ///< A load from memory that nothing writes during the launch.
  Unaligned = 512,  ///< A buffer argument that is only as aligned as its accesses say.
};

}  // namespace scoria::ir
