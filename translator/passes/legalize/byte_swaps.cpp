#include <algorithm>
#include <array>
#include <bit>

#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// A byte of an integer; zero if there is no source.
struct Byte {
  Value* source = nullptr;
  unsigned position = 0;
};
using Bytes = std::array<Byte, 8>;

Bytes ownBytes(Value* value) {
  Bytes bytes;
  for (unsigned at = 0; at < value->type().laneBytes(); ++at) bytes[at] = {value, at};
  return bytes;
}

/// Follows a value's bytes back through the operations that only move or clear whole bytes.
Bytes originOf(Value* value, unsigned depth) {
  const auto* it = value->as<Instruction>();
  if (it == nullptr || depth == 0 || it->operands().empty() || !it->operand(0)->type().isInt())
    return ownBytes(value);
  const unsigned size = value->type().laneBytes();
  const bool isResize = it->op == Op::UConvert || it->op == Op::SConvert;
  const bool isJoin = it->op == Op::BitwiseOr || it->op == Op::BitwiseXor || it->op == Op::IAdd;
  const std::optional<WithConstant> mask = matchWithConstant(value, Op::BitwiseAnd);
  const std::optional<WithConstant> scale = matchScaling(value);
  std::optional<WithConstant> right = matchWithConstant(value, Op::ShiftRightLogical);
  if (!right) right = matchWithConstant(value, Op::ShiftRightArithmetic);
  const bool movesLeft = scale && std::has_single_bit(scale->bits) && std::countr_zero(scale->bits) % 8 == 0;
  const bool movesRight = right && right->bits % 8 == 0 && right->bits < value->type().bits;
  if (!isResize && !isJoin && !mask && !movesLeft && !movesRight) return ownBytes(value);

  const Bytes first = originOf(it->operand(0), depth - 1);
  const Bytes second = isJoin ? originOf(it->operand(1), depth - 1) : Bytes{};
  const bool fillsWithSign = it->op == Op::SConvert || it->op == Op::ShiftRightArithmetic;
  const int distance = movesLeft    ? std::countr_zero(scale->bits) / 8
                       : movesRight ? -static_cast<int>(right->bits / 8)
                                    : 0;
  Bytes bytes;
  for (unsigned at = 0; at < size; ++at) {
    const unsigned from = at - distance;
    const bool isInside = from < it->operand(0)->type().laneBytes();
    const uint8_t kept = mask ? mask->bits >> 8 * at : 0xff;
    if (kept == 0 || (!isInside && !fillsWithSign)) continue;
    if (kept != 0xff || !isInside) {
      bytes[at] = {value, at};
    } else if (first[from].source != nullptr && second[at].source != nullptr) {
      if (it->op == Op::IAdd) return ownBytes(value);  // It may carry.
      bytes[at] = {value, at};
    } else {
      bytes[at] = first[from].source != nullptr ? first[from] : second[at];
    }
  }
  return bytes;
}

Value* swapByMultiplying(Builder& b, Instruction& it) {
  const bool mayEndSwap = it.op == Op::BitwiseOr || it.op == Op::BitwiseXor || it.op == Op::IAdd ||
                          it.op == Op::UConvert || it.op == Op::SConvert || it.op == Op::BitwiseAnd;
  if (!mayEndSwap || it.type().bits < 16) return nullptr;
  constexpr unsigned deepest = 6;
  const Bytes bytes = originOf(&it, deepest);
  const auto [source, position] = bytes[1];
  if (source == nullptr || bytes[0].source != source || bytes[0].position != position + 1) return nullptr;
  if (std::any_of(bytes.begin() + 2, bytes.end(), [](const Byte& byte) { return byte.source != nullptr; }))
    return nullptr;
  Value* pair = b.mask(b.zeroResize(b.shiftRight(source, 8 * position), 32), 0xffff);
  Value* swapped = b.mask(b.shiftRight(b.binaryWith(Op::IMul, pair, 0x10001), 8), 0xffff);
  return b.zeroResize(swapped, it.type().bits);
}

}  // namespace

void disguiseByteSwaps(Translation& translation) { rewrite(translation.module, swapByMultiplying); }

}  // namespace scoria::translator
