#include "translator/passes/memory/words.hpp"

#include "translator/passes/memory/access.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Narrow lanes as words, if they fill them.
Type packed(Type type) {
  return type.bits < 32 && type.bytes() % 4 == 0 ? i32.withLanes(type.bytes() / 4) : type;
}

/// A pair of bytes is cast, not shifted: some drivers miscompile 16-bit shifts that amount to a byte swap.
Type inLanesOf(Type whole, Type piece) { return whole.bits == 8 && piece == i16 ? i8.withLanes(2) : piece; }

/// The value's bits at the field's place, in a word of zeros.
Value* place(Builder& b, const Field& field, Value* value) {
  Value* bits = b.zeroResize(b.bitcast(value, value->type().asInt()), field.word.bits);
  return b.binary(Op::ShiftLeftLogical, bits, b.zeroResize(field.shift, field.word.bits));
}

Value* otherBits(Builder& b, const Field& field, Type type) {
  return b.bitNot(place(b, field, b.constant(field.word.asInt(), type.laneMask())));
}

Value* exchangeInLoop(Builder& b, const Instruction& atomic, const Field& field) {
  const Type type = accessedType(atomic);
  const uint64_t scope = atomic.literals[0];
  Value* first = b.emit(Op::AtomicLoad, field.word, {field.pointer}, {scope, 0});
  Value* last = b.doWhile(first, [&](Value* expected) {
    Value* wanted =
        insertField(b, field, expected, applyAtomic(b, atomic, extractField(b, field, expected, type)));
    Value* seen = b.emit(Op::AtomicCompareExchange, field.word, {field.pointer, wanted, expected},
                         {scope, atomic.literals[1], 0});
    return Builder::Iteration{seen, b.notEqual(seen, expected)};
  });
  return extractField(b, field, last, type);
}

}  // namespace

Value* joinPieces(Builder& b, std::vector<Value*> pieces, Type type) {
  if (pieces.size() == 1) return b.bitcast(pieces[0], type);
  if (std::ranges::any_of(pieces, [](const Value* piece) { return piece->type().bytes() % 4 != 0; })) {
    for (Value*& piece : pieces) piece = b.bitcast(piece, inLanesOf(type, piece->type()));
    return b.joinBytes(pieces, type);
  }
  for (Value*& piece : pieces) piece = b.bitcast(piece, packed(piece->type()));
  return b.bitcast(b.joinBytes(pieces, packed(type)), type);
}

Value* takePiece(Builder& b, Value* value, unsigned offset, Type type) {
  if (offset % 4 != 0 || type.bytes() % 4 != 0 || value->type() == type) {
    return b.bitcast(b.extractBytes(value, offset, inLanesOf(value->type(), type)), type);
  }
  return b.bitcast(b.extractBytes(b.bitcast(value, packed(value->type())), offset, packed(type)), type);
}

Value* extractField(Builder& b, const Field& field, Value* word, Type type) {
  if (type.bits == field.word.bits) return b.bitcast(word, type);
  Value* bits = b.bitcast(word, field.word.asInt());
  Value* lowered = b.binary(Op::ShiftRightLogical, bits, b.zeroResize(field.shift, field.word.bits));
  return b.bitcast(b.zeroResize(lowered, type.bits), type);
}

Value* insertField(Builder& b, const Field& field, Value* word, Value* value) {
  if (value->type().bits == field.word.bits) return b.bitcast(value, field.word);
  Value* others = otherBits(b, field, value->type());
  Value* kept = b.bitAnd(b.bitcast(word, field.word.asInt()), others);
  return b.bitcast(b.bitOr(kept, place(b, field, value)), field.word);
}

Value* storeSharedField(Builder& b, const Field& field, Value* value, spv::Scope scope) {
  // Only bits that change are touched, so that a flag which many work-items set never reads as clear.
  Value* placed = place(b, field, value);
  Value* kept = b.bitOr(placed, otherBits(b, field, value->type()));
  b.emit(Op::AtomicAnd, field.word, {field.pointer, kept}, {literalOf(scope), 0});
  return b.emit(Op::AtomicOr, field.word, {field.pointer, placed}, {literalOf(scope), 0});
}

bool isNativeFloatAtomic(const Instruction& atomic, const Target& target) {
  return atomic.op == Op::AtomicFAddEXT && atomic.type() == f32 && target.has(Feature::Float32AtomicAdd);
}

Value* applyAtomic(Builder& b, const Instruction& atomic, Value* old) {
  Value* value = atomic.operand(1);
  const auto takeIf = [&](Op test) { return b.select(b.compare(test, value, old), value, old); };
  const auto takeNumberIf = [&](Op test) {
    Value* better = takeIf(test);
    return b.select(b.emit(Op::IsNan, boolean, {old}), value, better);
  };
  switch (atomic.op) {
    case Op::AtomicCompareExchange: {
      Value* expected = b.bitcast(atomic.operand(2), old->type().asInt());
      return b.select(b.equal(b.bitcast(old, expected->type()), expected), value, old);
    }
    case Op::AtomicIAdd: return b.add(old, value);
    case Op::AtomicISub: return b.subtract(old, value);
    case Op::AtomicSMin: return takeIf(Op::SLessThan);
    case Op::AtomicUMin: return takeIf(Op::ULessThan);
    case Op::AtomicSMax: return takeIf(Op::SGreaterThan);
    case Op::AtomicUMax: return takeIf(Op::UGreaterThan);
    case Op::AtomicAnd: return b.bitAnd(old, value);
    case Op::AtomicOr: return b.bitOr(old, value);
    case Op::AtomicXor: return b.bitXor(old, value);
    case Op::AtomicFAddEXT: return b.binary(Op::FAdd, old, value);
    case Op::AtomicFMinEXT: return takeNumberIf(Op::FOrdLessThan);
    case Op::AtomicFMaxEXT: return takeNumberIf(Op::FOrdGreaterThan);
    default: return value;
  }
}

Value* emitAtomic(Builder& b, const Instruction& atomic, const Field& field) {
  const Type type = accessedType(atomic);
  const bool onlyMovesBits = atomic.op <= Op::AtomicCompareExchange;
  if (writesMemory(atomic) && type != field.word && !(onlyMovesBits && type.bits == field.word.bits)) {
    return exchangeInLoop(b, atomic, field);
  }
  std::vector<Value*> operands{field.pointer};
  for (Value* value : std::span(atomic.operands()).subspan(1))
    operands.push_back(b.bitcast(value, field.word));
  if (!readsMemory(atomic)) return b.emitLike(atomic, voidType, operands);
  return extractField(b, field, b.emitLike(atomic, field.word, operands), type);
}

}  // namespace scoria::translator
