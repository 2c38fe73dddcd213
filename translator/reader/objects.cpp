#include "translator/reader/objects.hpp"

#include <algorithm>

namespace scoria::translator::reader {
namespace {

/// A boolean is a byte in memory.
ir::Type storedType(ir::Type type) { return type.isBool() ? ir::i8.withLanes(type.lanes) : type; }

/// Where the bytes of a large aggregate are.
Place placeOf(Context& c, const Object& large) {
  const SourceType& type = *large.type;
  if (large.value != nullptr) return {large.value, large.pointsIntoPacked ? 1 : type.alignment};
  ir::Variable*& image = large.members != nullptr ? large.members->image : c.zeros;
  if (image == nullptr) {
    image = c.module.addVariable("constant", ir::Space::Constant, type.size, type.alignment);
    writeInitializer(c, *image, large);
  }
  image->size = std::max(image->size, type.size);
  image->alignment = std::max(image->alignment, type.alignment);
  return {image, type.alignment};
}

}  // namespace

Object zeroObject(Context& c, const SourceType& type) {
  if (type.isAggregate()) return {&type};
  return {&type, c.b.zero(type.lowered)};
}

Object memberOf(Context& c, const Object& aggregate, uint64_t index) {
  c.require(aggregate.type->isAggregate() && index < aggregate.type->count, "there is no such member");
  if (aggregate.members != nullptr) return aggregate.members->items[index];
  const SourceType::Member member = aggregate.type->member(index);
  if (aggregate.value == nullptr) return zeroObject(c, *member.type);
  const Place place = offsetPlace(c, placeOf(c, aggregate), member.offset);
  if (!member.type->isLarge()) return load(c, *member.type, place);
  return {member.type, place.pointer, nullptr, place.alignment < member.type->alignment};
}

Place temporary(Context& c, const SourceType& type) {
  c.require(c.isInFunction(), "it is not a constant");
  return {c.b.allocate(std::max<uint64_t>(type.size, 1), type.alignment), type.alignment};
}

Place offsetPlace(Context& c, Place place, uint64_t offset) {
  return {c.b.pointerOffset(place.pointer, static_cast<int64_t>(offset)),
          ir::alignmentAt(place.alignment, offset), place.isVolatile};
}

Object load(Context& c, const SourceType& type, Place from) {
  if (type.isLarge()) {
    const Place copy = temporary(c, type);
    copyBytes(c, copy, from, c.b.constant(ir::i64, type.size));
    return {&type, copy.pointer};
  }
  if (type.isAggregate()) {
    return aggregateOf(c, type, [&](uint64_t, SourceType::Member member) {
      return load(c, *member.type, offsetPlace(c, from, member.offset));
    });
  }
  ir::Value* value = c.b.load(storedType(type.lowered), from.pointer, from.alignment)
                         ->set(ir::Flag::Volatile, from.isVolatile);
  return {&type, type.lowered.isBool() ? c.b.compareWith(ir::Op::INotEqual, value, 0) : value};
}

void store(Context& c, Place to, const Object& object) {
  const SourceType& type = *object.type;
  if (type.isLarge()) return copyBytes(c, to, placeOf(c, object), c.b.constant(ir::i64, type.size));
  if (type.isAggregate()) {
    for (uint64_t i = 0; i < type.count; ++i) {
      store(c, offsetPlace(c, to, type.member(i).offset), memberOf(c, object, i));
    }
    return;
  }
  ir::Value* value = c.valueOf(object);
  const ir::Type stored = storedType(value->type());
  if (stored != value->type()) value = c.b.select(value, c.b.constant(stored, 1), c.b.zero(stored));
  c.b.store(to.pointer, value, to.alignment)->set(ir::Flag::Volatile, to.isVolatile);
}

void copyBytes(Context& c, Place to, Place from, ir::Value* bytes) {
  c.b.emit(ir::Op::MemCopy, ir::voidType, {to.pointer, from.pointer, bytes}, {to.alignment, from.alignment})
      ->set(ir::Flag::Volatile, to.isVolatile || from.isVolatile);
}

ir::Value* addressOf(Context& c, const Object& aggregate) {
  c.require(aggregate.type->isAggregate(), "an aggregate is expected");
  if (aggregate.value != nullptr && !aggregate.pointsIntoPacked) return aggregate.value;
  const Place copy = temporary(c, *aggregate.type);
  store(c, copy, aggregate);
  return copy.pointer;
}

Object objectIn(Context& c, const SourceType& type, ir::Value* address) {
  return type.isLarge() ? Object{&type, address} : load(c, type, {address, type.alignment});
}

}  // namespace scoria::translator::reader
