// Building, taking apart, choosing and copying vectors and aggregates.

#include "translator/reader/objects.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;
using Indices = std::span<const uint32_t>;

Indices indicesFrom(const Context& c, const Statement& s, size_t first) {
  c.require(first <= s.size(), "it has too few operands");
  return s.operands.subspan(first);
}

ir::Value* vectorOf(Context& c, const std::vector<ir::Value*>& lanes) {
  const ir::Type type = c.loweredResult();
  c.require(lanes.size() == type.lanes, "the number of lanes is wrong");
  for (ir::Value* lane : lanes) c.require(lane->type() == type.scalar(), "a lane is of the wrong type");
  return c.b.construct(lanes);
}

Object construct(Context& c, const Statement& s) {
  const SourceType& type = c.resultType();
  if (!type.isAggregate()) {
    std::vector<ir::Value*> lanes;
    c.require(s.size() <= 2U + type.lowered.lanes, "the number of lanes is wrong");
    for (size_t at = 2; at < s.size(); ++at) {
      ir::Value* part = c.valueAt(at);
      for (unsigned lane = 0; lane < part->type().lanes; ++lane) lanes.push_back(c.b.extract(part, lane));
    }
    return {&type, vectorOf(c, lanes)};
  }
  c.require(s.size() == 2 + type.count, "the number of members is wrong");
  const Object whole =
      aggregateOf(c, type, [&](uint64_t i, SourceType::Member) { return c.objectAt(2 + i); });
  if (!type.isLarge() || !c.isInFunction()) return whole;
  const Place copy = temporary(c, type);
  for (uint64_t i = 0; i < type.count; ++i) {
    store(c, offsetPlace(c, copy, type.member(i).offset), memberOf(c, whole, i));
  }
  return {&type, copy.pointer};
}

/// A member of an aggregate, or a lane of a vector.
Object part(Context& c, const Object& whole, uint32_t index) {
  if (whole.type->isAggregate()) return memberOf(c, whole, index);
  c.require(index < whole.type->count, "there is no such lane");
  return {whole.type->element, c.b.extract(c.valueOf(whole), index)};
}

Object extract(Context& c, Object object, Indices indices) {
  if (indices.size() == 1 && object.type->op == OpTypeVector && indices[0] >= object.type->count) {
    if (ir::Value* absent = absentAxis(c, object.value)) return {object.type->element, absent};
  }
  for (uint32_t index : indices) object = part(c, object, index);
  return object;
}

Object insert(Context& c, const Object& whole, Indices indices, const Object& inserted) {
  const SourceType& type = *whole.type;
  if (indices.empty()) {
    c.requireType(inserted, type);
    return inserted;
  }
  const uint32_t index = indices[0];
  const Object changed = insert(c, part(c, whole, index), indices.subspan(1), inserted);
  if (!type.isAggregate()) {
    std::vector<ir::Value*> lanes = c.b.lanes(c.valueOf(whole));
    lanes[index] = c.valueOf(changed);
    return {&type, c.b.construct(lanes)};
  }
  if (!type.isLarge()) {
    return aggregateOf(
        c, type, [&](uint64_t i, SourceType::Member) { return i == index ? changed : part(c, whole, i); });
  }
  const Place copy = temporary(c, type);
  store(c, copy, whole);
  store(c, offsetPlace(c, copy, type.member(index).offset), changed);
  return {&type, copy.pointer};
}

ir::Value* shuffle(Context& c, const Statement& s) {
  ir::Value* first = c.valueAt(2);
  ir::Value* second = c.valueAt(3);
  const unsigned split = first->type().lanes;
  constexpr uint32_t anyLane = ~0U;
  c.require(s.size() == 4U + c.loweredResult().lanes, "the number of lanes is wrong");
  std::vector<ir::Value*> lanes;
  for (uint32_t lane : indicesFrom(c, s, 4)) {
    c.require(lane == anyLane || lane < split + second->type().lanes, "there is no such lane");
    lanes.push_back(lane == anyLane ? c.b.undefined(first->type().scalar())
                    : lane < split  ? c.b.extract(first, lane)
                                    : c.b.extract(second, lane - split));
  }
  return vectorOf(c, lanes);
}

ir::Value* extractDynamic(Context& c) {
  ir::Value* vector = c.valueAt(2);
  ir::Value* index = c.scalarIntegerAt(3);
  if (const auto* known = index->as<ir::Constant>();
      known != nullptr && known->bits() < vector->type().lanes) {
    return c.b.extract(vector, static_cast<unsigned>(known->bits()));
  }
  ir::Value* absent = absentAxis(c, vector);
  ir::Value* result = absent != nullptr ? absent : c.b.extract(vector, 0);
  for (unsigned lane = absent != nullptr ? 0 : 1; lane < vector->type().lanes; ++lane) {
    ir::Value* isChosen = c.b.compareWith(ir::Op::IEqual, index, lane);
    result = c.b.select(isChosen, c.b.extract(vector, lane), result);
  }
  return result;
}

ir::Value* insertDynamic(Context& c) {
  std::vector<ir::Value*> lanes = c.b.lanes(c.valueAt(2));
  ir::Value* inserted = c.valueAt(3);
  ir::Value* index = c.scalarIntegerAt(4);
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    lanes[lane] = c.b.select(c.b.compareWith(ir::Op::IEqual, index, lane), inserted, lanes[lane]);
  }
  return vectorOf(c, lanes);
}

Object select(Context& c, ir::Value* condition, const Object& whenTrue, const Object& whenFalse) {
  const SourceType& type = *whenTrue.type;
  c.requireType(whenFalse, type);
  if (const auto* known = condition->as<ir::Constant>(); known != nullptr && !condition->type().isVector()) {
    return known->bits() != 0 ? whenTrue : whenFalse;
  }
  if (type.isAggregate() && !type.isLarge()) {
    return aggregateOf(c, type, [&](uint64_t i, SourceType::Member) {
      return select(c, condition, memberOf(c, whenTrue, i), memberOf(c, whenFalse, i));
    });
  }
  const auto chosen = [&](const Object& arm) { return type.isLarge() ? addressOf(c, arm) : c.valueOf(arm); };
  ir::Value* first = chosen(whenTrue);
  return {&type, c.b.select(condition, first, chosen(whenFalse))};
}

/// The same members in a type that may lay them out differently.
Object copyLogically(Context& c, const Object& source, const SourceType& type) {
  if (type.isAggregate() && !type.isLarge()) {
    return aggregateOf(c, type, [&](uint64_t i, SourceType::Member member) {
      return copyLogically(c, memberOf(c, source, i), *member.type);
    });
  }
  if (type.isLarge() && source.type->size != type.size) {
    throw Unsupported("OpCopyLogical between large types of different layouts is not supported");
  }
  return source;
}

}  // namespace

bool readComposite(Context& c, const Statement& s) {
  switch (s.op) {
    case OpCompositeConstruct: c.setResult(construct(c, s)); break;
    case OpCompositeExtract: c.setResult(extract(c, c.objectAt(2), indicesFrom(c, s, 3))); break;
    case OpCompositeInsert: {
      const Object inserted = c.objectAt(2);
      c.setResult(insert(c, c.objectAt(3), indicesFrom(c, s, 4), inserted));
      break;
    }
    case OpVectorShuffle: c.setResult(shuffle(c, s)); break;
    case OpVectorExtractDynamic: c.setResult(extractDynamic(c)); break;
    case OpVectorInsertDynamic: c.setResult(insertDynamic(c)); break;
    case OpSelect: {
      ir::Value* condition = c.valueAt(2, ir::Type::Kind::Bool);
      const Object whenTrue = c.objectAt(3);
      c.setResult(select(c, condition, whenTrue, c.objectAt(4)));
      break;
    }
    case OpCopyLogical: c.setResult(copyLogically(c, c.objectAt(2), c.resultType())); break;
    case OpCopyObject:
    case OpExpectKHR: c.setResult(c.objectAt(2)); break;
    default: return false;
  }
  return true;
}

}  // namespace scoria::translator::reader
