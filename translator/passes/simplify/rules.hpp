#pragma once

// Rewrites of one instruction. Each gives a plainer value that can replace it, built just before it, or null
// without having built anything. Operands have been through the rules already.

#include <optional>

#include "translator/ir/builder.hpp"
#include "translator/passes/simplify/known_bits.hpp"

namespace scoria::translator {

/// The instruction's result if its operands were these constants; null where that is not certain to the bit.
ir::Constant* evaluate(const ir::Instruction& instruction, ir::List<const ir::Constant*> operands);
/// The little-endian bytes as a constant.
ir::Constant* constantFromBytes(ir::Module& module, ir::Type type, std::span<const uint8_t> bytes);

ir::Value* foldConstants(ir::Builder& b, ir::Instruction& it, KnownBits& known);
ir::Value* foldArithmetic(ir::Builder& b, ir::Instruction& it, KnownBits& known);
ir::Value* foldLogic(ir::Builder& b, ir::Instruction& it, KnownBits& known);
ir::Value* foldConversions(ir::Builder& b, ir::Instruction& it, KnownBits& known);
ir::Value* foldPointers(ir::Builder& b, ir::Instruction& it, KnownBits& known);
ir::Value* narrowTo32Bits(ir::Builder& b, ir::Instruction& it, KnownBits& known);

/// The bits of a constant whose lanes are all alike.
inline std::optional<uint64_t> uniformBits(const ir::Value* value) {
  const auto* constant = value->as<ir::Constant>();
  if (constant == nullptr || !constant->isAll(constant->bits())) return std::nullopt;
  return constant->bits();
}

/// `operand op bits`.
struct WithConstant {
  ir::Value* operand;
  uint64_t bits;
};
inline std::optional<WithConstant> matchWithConstant(const ir::Value* value, ir::Op op) {
  const ir::Instruction* it = value->as(op);
  const std::optional<uint64_t> bits = it != nullptr ? uniformBits(it->operand(1)) : std::nullopt;
  return bits ? std::optional(WithConstant{it->operand(0), *bits}) : std::nullopt;
}

/// A multiplication by a constant, however it is written; `bits` is the factor.
inline std::optional<WithConstant> matchScaling(const ir::Value* value) {
  const std::optional<WithConstant> shift = matchWithConstant(value, ir::Op::ShiftLeftLogical);
  if (shift && shift->bits < value->type().bits)
    return WithConstant{shift->operand, uint64_t{1} << shift->bits};
  return matchWithConstant(value, ir::Op::IMul);
}

inline bool isNonNegative(const ir::Value* value, KnownBits& known) {
  return known.maximum(value) <= value->type().laneMask() >> 1;
}

inline bool isIntegerCompare(ir::Op op) { return op >= ir::Op::IEqual && op <= ir::Op::SGreaterThanEqual; }
inline bool isSignedCompare(ir::Op op) { return op >= ir::Op::SLessThan && op <= ir::Op::SGreaterThanEqual; }
inline ir::Op asUnsignedCompare(ir::Op op) {
  constexpr auto distance = ir::literalOf(ir::Op::SLessThan) - ir::literalOf(ir::Op::ULessThan);
  return isSignedCompare(op) ? static_cast<ir::Op>(ir::literalOf(op) - distance) : op;
}

}  // namespace scoria::translator
