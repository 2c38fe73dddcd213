#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/legalize/opaque.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

const Instruction* asResize(const Value* value) {
  const Instruction* resize = value->as(Op::UConvert);
  return resize != nullptr ? resize : value->as(Op::SConvert);
}

/// The driver's optimiser may find a negation in any arithmetic that the front end has not simplified.
bool mayBeNegation(const Value* value, uint64_t mask, bool isOptimized) {
  constexpr Op arithmetic[] = {Op::IAdd, Op::ISub, Op::IMul, Op::Not, Op::BitwiseXor};
  const std::optional<WithConstant> product = matchWithConstant(value, Op::IMul);
  return value->as(Op::SNegate) != nullptr || (product && (~product->bits & mask) == 0) ||
         (!isOptimized && std::ranges::any_of(arithmetic, [&](Op op) { return value->as(op) != nullptr; }));
}

/// The driver negates a narrow integer in a word, and takes the result as sign-extended: -128 gives 128.
Value* disguiseNegation(Builder& b, Instruction& it, bool isOptimized) {
  const unsigned bits = it.type().bits;
  if (!it.type().isInt() || bits > 16) return nullptr;
  const bool truncates = asResize(&it) != nullptr && it.operand(0)->type().bits > bits;
  if (!mayBeNegation(truncates ? it.operand(0) : &it, it.type().laneMask(), isOptimized)) return nullptr;
  // The high half of (x + 1) * 0xffff is x.
  Value* word = b.zeroResize(b.emitLike(it, it.type(), it.operands()), 32);
  return b.zeroResize(b.shiftRight(b.binaryWith(Op::IAdd, b.binaryWith(Op::IMul, word, 0xffff), 0xffff), 16),
                      bits);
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
Value* disguiseDifference(Builder& b, Instruction& it, KnownBits& known, bool isOptimized) {
  if ((it.op != Op::ISub && it.op != Op::IAdd) || it.type().bits != 64) return nullptr;
  for (const unsigned side : {0, 1}) {
    Value* other = it.operand(1 - side);
    if (it.op == Op::ISub ? side != 0 : !mayBeNegation(other, UINT64_MAX, isOptimized)) continue;
    if (Value* word = boundedHighWord(b, it.operand(side), known)) return b.binary(it.op, word, other);
  }
  return nullptr;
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

/// How many instructions the searches below look back through.
constexpr unsigned deepest = 5;

bool isPartOfLong(const Value* value) {
  for (unsigned depth = 0; depth < deepest && value->type().bits != 64 && asResize(value) != nullptr; ++depth)
    value = asResize(value)->operand(0);
  return value->type().bits == 64;
}

/// Whether the driver may find that only one bit of a long is left, or matters. A square's second bit is
/// zero.
bool mayBeBitOfLong(const Value* value, unsigned depth = deepest) {
  const auto* it = value->as<Instruction>();
  if (it == nullptr || depth == 0) return false;
  if (it->op == Op::IMul) return it->operand(0) == it->operand(1) && isPartOfLong(it->operand(0));
  if (it->op != Op::BitwiseAnd && asResize(it) == nullptr) return false;
  if (it->op == Op::BitwiseAnd && (uniformBits(it->operand(1)).value_or(0) & 3) != 3)
    return std::ranges::any_of(it->operands(), isPartOfLong);
  return mayBeBitOfLong(it->operand(0), depth - 1);
}

/// Whether some lane may be all ones or none.
bool mayBeMask(const Value* value, unsigned depth = deepest) {
  const auto* it = value->as<Instruction>();
  if (it == nullptr || depth == 0) return false;
  switch (it->op) {
    case Op::Not:
    case Op::Extract:
    case Op::Construct:
      return std::ranges::any_of(it->operands(),
                                 [&](const Value* part) { return mayBeMask(part, depth - 1); });
    case Op::Select: return uniformBits(it->operand(1)) && uniformBits(it->operand(2));
    case Op::SNegate: return true;
    case Op::ShiftRightArithmetic: {
      const auto* count = it->operand(1)->as<Constant>();
      return count != nullptr && std::ranges::count(count->lanes(), 63) != 0;
    }
    default: return false;
  }
}

/// The driver turns a factor that is one bit, or a mask that is all ones or none, into a selection. If that
/// comes from a long, it tests it against a wrong constant. In code that nobody has simplified any operand
/// may be such, and there the driver has also dropped a loop's comparison.
void hideOperands(Builder& b, Instruction& it, bool isOptimized) {
  const bool masksLong = it.op == Op::BitwiseAnd && it.type().bits == 64;
  if (it.op != Op::IMul && !masksLong && (isOptimized || !isIntegerCompare(it.op))) return;
  for (const unsigned side : {0, 1}) {
    Value* operand = it.operand(side);
    if (operand->as<Constant>() == nullptr &&
        (!isOptimized || (masksLong ? mayBeMask(operand) : mayBeBitOfLong(operand))))
      it.setOperand(side, opaque(b, operand, isIntegerCompare(it.op) ? Secret::Compared : Secret::Kept));
  }
}

/// Spells out such a selection, where it is certain.
Value* selectForBit(Builder& b, Instruction& it, KnownBits& known) {
  if (it.op != Op::IMul) return nullptr;
  for (const unsigned side : {0, 1}) {
    if (known.maximum(it.operand(side)) > 1) continue;
    return b.select(b.compareWith(Op::INotEqual, it.operand(side), 0), it.operand(1 - side),
                    b.zero(it.type()));
  }
  return nullptr;
}

/// The driver finds an integer itself, and not its sign, in the upper lanes of its extension.
Value* splitExtension(Builder& b, Instruction& it) {
  const Instruction* extension = it.op == Op::Bitcast ? it.operand(0)->as(Op::SConvert) : nullptr;
  const unsigned bits = it.type().bits;
  if (extension == nullptr || !it.type().isInt() || bits >= std::min<unsigned>(extension->type().bits, 32))
    return nullptr;
  std::vector<Value*> lanes;
  for (Value* whole : b.lanes(it.operand(0))) {
    for (unsigned at = 0; at < whole->type().bits; at += bits)
      lanes.push_back(b.zeroResize(b.binaryWith(Op::ShiftRightArithmetic, whole, at), bits));
  }
  return b.construct(lanes);
}

/// Where it picks the halves of a long's high word out of two others, the driver may write the low word
/// instead.
Value* disguiseJoin(Builder& b, Instruction& it) {
  const Instruction* words =
      it.op == Op::Bitcast && it.type().bits == 64 ? it.operand(0)->as(Op::Construct) : nullptr;
  if (words == nullptr || words->type().scalar() != i32) return nullptr;
  const auto isUpperHalf = [](const Value* part) {
    const std::optional<WithConstant> scaled = matchScaling(part);
    return scaled && scaled->bits == 1U << 16;
  };
  std::vector<Value*> lanes(words->operands().begin(), words->operands().end());
  for (size_t high = 1; high < lanes.size(); high += 2) {
    const Instruction* join = lanes[high]->as(Op::BitwiseOr);
    if (join != nullptr && std::ranges::any_of(join->operands(), isUpperHalf))
      lanes[high] = opaque(b, lanes[high]);
  }
  return std::ranges::equal(lanes, words->operands()) ? nullptr : b.bitcast(b.construct(lanes), it.type());
}

}  // namespace

void disguiseIntegerShapes(Translation& translation) {
  const bool isOptimized = translation.options.optimize;
  KnownBits known(translation.kernel);
  rewrite(translation.module, [&](Builder& b, Instruction& it) {
    Value* disguised = disguiseNegation(b, it, isOptimized);
    if (disguised == nullptr) disguised = disguiseBitCount(b, it, known);
    if (disguised == nullptr) disguised = disguiseDifference(b, it, known, isOptimized);
    if (disguised == nullptr) disguised = disguiseScaling(b, it);
    if (disguised == nullptr) disguised = disguiseWrappingSum(b, it);
    if (disguised == nullptr) disguised = splitExtension(b, it);
    if (disguised == nullptr) disguised = disguiseJoin(b, it);
    if (disguised == nullptr) disguised = selectForBit(b, it, known);
    if (disguised == nullptr) hideOperands(b, it, isOptimized);
    return disguised;
  });
}

}  // namespace scoria::translator
