#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

const Instruction* asResize(const Value* value) {
  const Instruction* resize = value->as(Op::UConvert);
  return resize != nullptr ? resize : value->as(Op::SConvert);
}

/// The driver's optimiser may find a negation in any subtraction that the front end has not simplified.
bool mayBeNegation(const Value* value, bool isOptimized) {
  const std::optional<WithConstant> product = matchWithConstant(value, Op::IMul);
  return value->as(Op::SNegate) != nullptr || (product && (product->bits & 0xffff) == 0xffff) ||
         (!isOptimized && value->as(Op::ISub) != nullptr);
}

/// The driver negates a 16-bit integer in a word, and takes the result as sign-extended: -32768 gives 32768.
Value* disguiseNegation(Builder& b, Instruction& it, bool isOptimized) {
  if (!it.type().isInt() || it.type().bits != 16) return nullptr;
  const bool truncates = asResize(&it) != nullptr && it.operand(0)->type().bits > 16;
  if (!mayBeNegation(truncates ? it.operand(0) : &it, isOptimized)) return nullptr;
  // The high half of (x + 1) * 0xffff is x.
  Value* word = b.zeroResize(b.emitLike(it, it.type(), it.operands()), 32);
  return b.zeroResize(b.shiftRight(b.binaryWith(Op::IAdd, b.binaryWith(Op::IMul, word, 0xffff), 0xffff), 16),
                      16);
}

/// Where the driver sees that an integer is narrow, it also counts what the rest of its register holds.
Value* disguiseBitCount(Builder& b, Instruction& it, KnownBits& known) {
  if (it.op != Op::BitCount || known.maximum(it.operand(0)) > UINT16_MAX) return nullptr;
  Value* count = b.unary(Op::BitCount, b.binaryWith(Op::BitwiseOr, it.operand(0), 1 << 16));
  return b.binaryWith(Op::ISub, count, 1);
}

/// The high word of a product of two words, extended, behind a bound that it never exceeds. Otherwise null.
Value* boundedHighWord(Builder& b, Value* value, KnownBits& known) {
  const auto atMost = [&](GLSLstd450 minimum, Value* word, uint32_t bound) {
    return b.glsl(minimum, {word, b.constant(word->type(), bound)});
  };
  Value* word = nullptr;
  if (const Instruction* extension = asResize(value)) {
    word = extension->operand(0);
    const bool isSigned = word->as(Op::SMulHigh) != nullptr;
    if (!isSigned && word->as(Op::UMulHigh) == nullptr) return nullptr;
    word = isSigned ? atMost(GLSLstd450SMin, word, 1 << 30) : atMost(GLSLstd450UMin, word, UINT32_MAX - 1);
    return b.emitLike(*extension, value->type(), {word});
  }
  const std::optional<WithConstant> shift = matchWithConstant(value, Op::ShiftRightLogical);
  const Instruction* product = shift && shift->bits == 32 ? shift->operand->as(Op::IMul) : nullptr;
  if (product == nullptr ||
      (known.maximum(product->operand(0)) | known.maximum(product->operand(1))) > UINT32_MAX)
    return nullptr;
  return b.zeroResize(atMost(GLSLstd450UMin, b.zeroResize(value, 32), UINT32_MAX - 1), 64);
}

/// The driver fuses a 64-bit subtraction from such a word into the multiplication, and then borrows for zero.
Value* disguiseDifference(Builder& b, Instruction& it, KnownBits& known) {
  if (it.op != Op::ISub || it.type().bits != 64) return nullptr;
  Value* minuend = boundedHighWord(b, it.operand(0), known);
  return minuend != nullptr ? b.subtract(minuend, it.operand(1)) : nullptr;
}

/// The driver multiplies a sign-extended word by 2^31 as if that were a signed word too.
Value* disguiseScaling(Builder& b, Instruction& it) {
  const std::optional<WithConstant> scaled = it.type().bits == 64 ? matchScaling(&it) : std::nullopt;
  const Instruction* extension =
      scaled && scaled->bits == 1U << 31 ? scaled->operand->as(Op::SConvert) : nullptr;
  if (extension == nullptr || extension->has(Flag::Saturate)) return nullptr;
  Value* word = b.signResize(extension->operand(0), 32);
  Value* high = b.shiftLeft(b.zeroResize(b.binaryWith(Op::ShiftRightArithmetic, word, 1), 64), 32);
  return b.bitOr(high, b.zeroResize(b.shiftLeft(word, 31), 64));
}

/// In an address, the driver moves a sum's constant past a truncation, so that the sum does not wrap around.
Value* disguiseWrappingSum(Builder& b, Instruction& it) {
  const Instruction* narrow =
      asResize(&it) != nullptr && it.type().bits == 64 ? asResize(it.operand(0)) : nullptr;
  if (narrow == nullptr || it.has(Flag::Saturate) || narrow->has(Flag::Saturate)) return nullptr;
  Value* sum = narrow->operand(0);
  if (!matchWithConstant(sum, Op::IAdd) || narrow->type().bits >= std::min<unsigned>(sum->type().bits, 32))
    return nullptr;
  if (it.op == Op::UConvert) return b.zeroResize(b.mask(sum, narrow->type().laneMask()), 64);
  const unsigned spare = sum->type().bits - narrow->type().bits;
  return b.signResize(b.binaryWith(Op::ShiftRightArithmetic, b.shiftLeft(sum, spare), spare), 64);
}

/// The driver makes a selection of a 64-bit mask that is all ones or none, and tests the mask wrongly.
Value* selectForMask(Builder& b, Instruction& it) {
  if (it.op != Op::BitwiseAnd || it.type().bits != 64) return nullptr;
  for (const unsigned side : {0, 1}) {
    const Instruction* mask = it.operand(side)->as(Op::Select);
    if (mask == nullptr) continue;
    const auto masked = [&](unsigned arm) -> Value* {
      const std::optional<uint64_t> bits = uniformBits(mask->operand(arm));
      return bits == UINT64_MAX ? it.operand(1 - side) : bits == 0U ? mask->operand(arm) : nullptr;
    };
    if (masked(1) != nullptr && masked(2) != nullptr) return b.select(mask->operand(0), masked(1), masked(2));
  }
  return nullptr;
}

bool isPartOfLong(const Value* value) {
  const Instruction* resize = asResize(value);
  return resize != nullptr && (resize->operand(0)->type().bits == 64 || isPartOfLong(resize->operand(0)));
}

/// The driver takes the low bits of a square from its root, and tests them wrongly if that is part of a long.
/// Code that nobody has simplified may hide the long from this pass, and not from the driver.
Value* disguiseSquare(Builder& b, Instruction& it, bool isOptimized) {
  if (it.op != Op::IMul || it.operand(0) != it.operand(1)) return nullptr;
  Value* root = it.operand(0);
  if (isOptimized && !isPartOfLong(root)) return nullptr;
  Value* product = b.multiply(b.binaryWith(Op::IAdd, root, 1), b.binaryWith(Op::ISub, root, 1));
  return b.binaryWith(Op::IAdd, product, 1);
}

}  // namespace

void disguiseIntegerShapes(Translation& translation) {
  KnownBits known(translation.kernel);
  rewrite(translation.module, [&](Builder& b, Instruction& it) {
    Value* disguised = disguiseNegation(b, it, translation.options.optimize);
    if (disguised == nullptr) disguised = disguiseBitCount(b, it, known);
    if (disguised == nullptr) disguised = disguiseDifference(b, it, known);
    if (disguised == nullptr) disguised = disguiseScaling(b, it);
    if (disguised == nullptr) disguised = disguiseWrappingSum(b, it);
    if (disguised == nullptr) disguised = disguiseSquare(b, it, translation.options.optimize);
    return disguised != nullptr ? disguised : selectForMask(b, it);
  });
}

}  // namespace scoria::translator
