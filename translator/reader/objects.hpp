#pragma once

// Operations on SPIR-V values of any type, aggregates included. Each costs a bounded amount of code,
// however large the type is.

#include "translator/reader/context.hpp"

namespace scoria::translator::reader {

/// An address, and what is known of accesses to it.
struct Place {
  ir::Value* pointer;
  uint64_t alignment;
  bool isVolatile = false;
};

Object zeroObject(Context& c, const SourceType& type);
Object memberOf(Context& c, const Object& aggregate, uint64_t index);

/// An aggregate made of `make(index, member)` for each of the type's members.
template <class Make>
Object aggregateOf(Context& c, const SourceType& type, Make make) {
  std::vector<Object> items;
  items.reserve(type.count);
  for (uint64_t i = 0; i < type.count; ++i) items.push_back(make(i, type.member(i)));
  return c.aggregate(type, std::move(items));
}

/// A new private object.
Place temporary(Context& c, const SourceType& type);
Place offsetPlace(Context& c, Place place, uint64_t offset);
Object load(Context& c, const SourceType& type, Place from);
void store(Context& c, Place to, const Object& object);
void copyBytes(Context& c, Place to, Place from, ir::Value* bytes);
/// The address of a private copy that must not be written.
ir::Value* addressOf(Context& c, const Object& aggregate);
/// The object at a private address whose bytes do not change while the object is in use.
Object objectIn(Context& c, const SourceType& type, ir::Value* address);

/// Gives a variable the bytes and relocations of a constant.
void writeInitializer(Context& c, ir::Variable& variable, const Object& constant);

}  // namespace scoria::translator::reader
