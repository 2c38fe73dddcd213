// A GPU does 64-bit arithmetic in several 32-bit steps, and size_t puts it in every kernel.

#include <algorithm>

#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool isWide(Type type) { return type.isInt() && type.bits == 64; }
Value* low(Builder& b, Value* value) { return b.zeroResize(value, 32); }

bool isWidened(const Value* value, Op extension) {
  const Instruction* it = value->as(extension);
  return it != nullptr && !it->has(Flag::Saturate) && it->operand(0)->type().bits <= 32;
}

bool fitsUnsigned(const Value* value, KnownBits& known) { return known.maximum(value) <= UINT32_MAX; }

bool fitsSigned(const Value* value, KnownBits& known) {
  if (const std::optional<uint64_t> bits = uniformBits(value))
    return *bits + (uint64_t{1} << 31) <= UINT32_MAX;
  return isWidened(value, Op::SConvert) || known.maximum(value) <= INT32_MAX;
}

/// The same operation on the low halves of the 64-bit operands.
Value* onLowHalves(Builder& b, const Instruction& it) {
  std::vector<Value*> operands = it.operands();
  for (Value*& operand : operands) operand = isWide(operand->type()) ? low(b, operand) : operand;
  return b.emit(it.op, isWide(it.type()) ? it.type().withBits(32) : it.type(), operands, it.literals);
}

/// Whether the low half of the result depends on the low halves of the operands alone.
bool keepsToLowHalves(const Instruction& it, KnownBits& known) {
  switch (it.op) {
    case Op::IAdd:
    case Op::ISub:
    case Op::IMul:
    case Op::SNegate:
    case Op::Not:
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::Select: return true;
    case Op::ShiftLeftLogical: return known.maximum(it.operand(1)) < 32;
    default: return false;
  }
}

Value* narrowTruncated(Builder& b, Value* wide, KnownBits& known) {
  const auto* it = wide->as<Instruction>();
  if (it == nullptr || !keepsToLowHalves(*it, known)) return nullptr;
  const auto isFree = [](const Value* operand) {
    return operand->as<Constant>() != nullptr || isWidened(operand, Op::UConvert) ||
           isWidened(operand, Op::SConvert);
  };
  return wide->uses().size() == 1 || std::ranges::all_of(it->operands(), isFree) ? onLowHalves(b, *it)
                                                                                 : nullptr;
}

/// The high half of x * (c << 32) + (d << 32), the form that LLVM gives to sign extension from 32 bits.
Value* highHalfOfScaled(Builder& b, Value* wide) {
  const WithConstant total = matchWithConstant(wide, Op::IAdd).value_or(WithConstant{wide, 0});
  const std::optional<WithConstant> scaled = matchScaling(total.operand);
  if (!scaled || ((scaled->bits | total.bits) & UINT32_MAX) != 0) return nullptr;
  return b.binaryWith(Op::IAdd, b.binaryWith(Op::IMul, low(b, scaled->operand), scaled->bits >> 32),
                      total.bits >> 32);
}

Value* narrowSignedShift(Builder& b, Instruction& it) {
  const std::optional<uint64_t> count = uniformBits(it.operand(1));
  Value* high = count && *count <= 32 ? highHalfOfScaled(b, it.operand(0)) : nullptr;
  return high != nullptr ? b.shiftLeft(b.signResize(high, 64), 32 - static_cast<unsigned>(*count)) : nullptr;
}

bool resultFits(const Instruction& it, KnownBits& known) {
  switch (it.op) {
    // With a constant these are likely to be part of an address, where they cost nothing.
    case Op::IAdd:
    case Op::IMul: return it.operand(1)->as<Constant>() == nullptr && fitsUnsigned(&it, known);
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor: return fitsUnsigned(&it, known);
    case Op::UDiv:
    case Op::UMod: return fitsUnsigned(it.operand(1), known) && fitsUnsigned(it.operand(0), known);
    case Op::ShiftRightLogical:
      return known.maximum(it.operand(1)) < 32 && fitsUnsigned(it.operand(0), known);
    default: return false;
  }
}

Value* narrowCompare(Builder& b, Instruction& it, KnownBits& known) {
  // Sign extension keeps the unsigned order too.
  if (fitsSigned(it.operand(0), known) && fitsSigned(it.operand(1), known)) return onLowHalves(b, it);
  if (!fitsUnsigned(it.operand(0), known) || !fitsUnsigned(it.operand(1), known)) return nullptr;
  Value* first = low(b, it.operand(0));
  return b.compare(asUnsignedCompare(it.op), first, low(b, it.operand(1)));
}

}  // namespace

Value* narrowTo32Bits(Builder& b, Instruction& it, KnownBits& known) {
  if (it.operands().empty() || !isWide(it.operand(0)->type()) || it.has(Flag::Saturate)) return nullptr;
  Value* x = it.operand(0);
  if (isIntegerCompare(it.op)) return narrowCompare(b, it, known);
  switch (it.op) {
    case Op::UConvert: return it.type().bits == 32 ? narrowTruncated(b, x, known) : nullptr;
    case Op::ConvertUToF: return fitsUnsigned(x, known) ? onLowHalves(b, it) : nullptr;
    case Op::ConvertSToF: return fitsSigned(x, known) ? onLowHalves(b, it) : nullptr;
    case Op::ShiftRightArithmetic: return narrowSignedShift(b, it);
    default: return resultFits(it, known) ? b.zeroResize(onLowHalves(b, it), 64) : nullptr;
  }
}

}  // namespace scoria::translator
