#include <algorithm>

#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// A plain change of an integer's width.
const Instruction* asResize(const Value* value) {
  const auto* it = value->as<Instruction>();
  const bool resizes = it != nullptr && (it->op == Op::UConvert || it->op == Op::SConvert);
  return resizes && !it->has(Flag::Saturate) ? it : nullptr;
}

/// Widens narrow lanes straight from the words that they were packed in. A driver would otherwise first take
/// each lane out, and then clear or fill the bits above it.
Value* widenFromWords(Builder& b, const Instruction& it) {
  const Instruction* taken = it.operand(0)->as(Op::Extract);
  const Instruction* cast = (taken != nullptr ? taken : &it)->operand(0)->as(Op::Bitcast);
  const unsigned from = it.operand(0)->type().bits;
  if (cast == nullptr || cast->operand(0)->type().scalar() != i32 || from >= 32 || it.type().bits != 32)
    return nullptr;
  std::vector<Value*> lanes;
  for (unsigned lane = 0; lane < it.type().lanes; ++lane) {
    const unsigned bit = from * (taken != nullptr ? taken->literal<unsigned>(0) : lane);
    Value* word = b.extract(cast->operand(0), bit / 32);
    lanes.push_back(it.op == Op::UConvert ? b.mask(b.shiftRight(word, bit % 32), cast->type().laneMask())
                                          : b.binaryWith(Op::ShiftRightArithmetic,
                                                         b.shiftLeft(word, 32 - from - bit % 32), 32 - from));
  }
  return b.construct(lanes);
}

Value* foldResize(Builder& b, Instruction& it, KnownBits& known) {
  Value* x = it.operand(0);
  const unsigned from = x->type().bits;
  const unsigned to = it.type().bits;
  if (to == from || (it.op == Op::SConvert && (to < from || isNonNegative(x, known))))
    return b.zeroResize(x, to);
  if (const Instruction* joined = x->as(Op::Bitcast); joined != nullptr && !x->type().isVector()) {
    const Instruction* parts = joined->operand(0)->as(Op::Construct);
    if (parts != nullptr && parts->type().bits == to) return b.bitcast(parts->operand(0), it.type());
  }
  if (Value* widened = widenFromWords(b, it)) return widened;
  const Instruction* inner = asResize(x);
  if (inner == nullptr) return nullptr;
  Value* source = inner->operand(0);
  const bool innerWidens = source->type().bits < from;
  if (to < from || (innerWidens && inner->op == it.op)) {
    return inner->op == Op::SConvert ? b.signResize(source, to) : b.zeroResize(source, to);
  }
  // Truncating and widening again restores a 32-bit value that fitted; a 64-bit one is better left narrow.
  const bool restores = !innerWidens && it.op == Op::UConvert && source->type().bits <= 32 &&
                        known.maximum(source) <= x->type().laneMask();
  return restores ? b.zeroResize(source, to) : nullptr;
}

Value* foldBitcast(Builder& b, Instruction& it) {
  Value* x = it.operand(0);
  if (x->type() == it.type() || x->isUndefined()) return b.bitcast(x, it.type());
  if (const Instruction* inner = x->as(Op::Bitcast)) return b.bitcast(inner->operand(0), it.type());
  const auto* constant = x->as<Constant>();
  if (constant == nullptr) return nullptr;
  std::vector<uint8_t> bytes;
  for (uint64_t lane : constant->lanes()) {
    for (unsigned shift = 0; shift < x->type().bits; shift += 8)
      bytes.push_back(static_cast<uint8_t>(lane >> shift));
  }
  return constantFromBytes(b.module(), it.type(), bytes);
}

Value* foldExtract(Builder& b, Instruction& it, KnownBits& known) {
  Value* vector = it.operand(0);
  const auto lane = it.literal<unsigned>(0);
  if (vector->isUndefined() || vector->as<Constant>() != nullptr || vector->as(Op::Construct) != nullptr) {
    return b.extract(vector, lane);
  }
  const Instruction* cast = vector->as(Op::Bitcast);
  if (cast == nullptr) return nullptr;
  Value* source = cast->operand(0);
  if (source->as(Op::Construct) != nullptr && source->type().lanes == vector->type().lanes) {
    return b.bitcast(b.extract(source, lane), it.type());
  }
  if (source->type() != i64 || it.type() != i32) return nullptr;
  if (lane == 1) return known.maximum(source) <= UINT32_MAX ? b.zero(i32) : nullptr;
  return asResize(source) != nullptr ? b.zeroResize(source, 32) : nullptr;
}

Value* foldConstruct(Builder& b, Instruction& it) {
  const List<Value*> lanes = it.operands();
  const auto defined = std::ranges::find_if_not(lanes, &Value::isUndefined);
  if (defined == lanes.end()) return b.undefined(it.type());

  std::vector<uint64_t> bits;
  const Instruction* firstExtract = (*defined)->as(Op::Extract);
  Value* source = firstExtract != nullptr ? firstExtract->operand(0) : nullptr;
  for (size_t i = 0; i < lanes.size(); ++i) {
    const auto* constant = lanes[i]->as<Constant>();
    if (constant != nullptr || lanes[i]->isUndefined())
      bits.push_back(constant != nullptr ? constant->bits() : 0);
    const Instruction* taken = lanes[i]->as(Op::Extract);
    const bool isInPlace = taken != nullptr && taken->operand(0) == source && taken->literals[0] == i;
    if (!isInPlace && !lanes[i]->isUndefined()) source = nullptr;
  }
  if (bits.size() == lanes.size()) return b.module().constantLanes(it.type(), bits);
  return source != nullptr && source->type() == it.type() ? source : nullptr;
}

}  // namespace

Value* foldConversions(Builder& b, Instruction& it, KnownBits& known) {
  if (asResize(&it) != nullptr) return foldResize(b, it, known);
  switch (it.op) {
    case Op::Bitcast: return foldBitcast(b, it);
    case Op::Extract: return foldExtract(b, it, known);
    case Op::Construct: return foldConstruct(b, it);
    default: return nullptr;
  }
}

}  // namespace scoria::translator
