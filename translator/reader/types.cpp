#include <algorithm>
#include <bit>

#include "translator/reader/limits.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;

SourceType scalar(spv::Op op, ir::Type lowered) {
  const uint64_t size = std::max(lowered.bytes(), 1U);
  return {.op = op, .lowered = lowered, .size = size, .alignment = size};
}

SourceType number(const Statement& s) {
  const uint32_t bits = s[1];
  const bool isInteger = s.op == OpTypeInt;
  if (!std::has_single_bit(bits) || bits < (isInteger ? 8 : 16) || bits > 64 ||
      (!isInteger && s.size() > 2)) {
    throw Error(std::to_string(bits) + "-bit " + (isInteger ? "integers" : "floats of this kind") +
                " are not supported");
  }
  return scalar(s.op, isInteger ? ir::Type::integer(bits) : ir::Type::floating(bits));
}

SourceType vector(Context& c, const Statement& s) {
  const SourceType& lane = c.type(s[1]);
  const uint32_t lanes = s[2];
  c.require(lane.op == OpTypeBool || lane.op == OpTypeInt || lane.op == OpTypeFloat,
            "its lanes are neither numbers nor booleans");
  c.require(lanes >= 2 && lanes <= 16, "it does not have from 2 to 16 lanes");
  const uint64_t size = lane.size * std::bit_ceil(lanes);
  return {s.op, lane.lowered.withLanes(lanes), size, size, lanes, &lane};
}

ir::Space spaceOf(spv::StorageClass storage) {
  switch (storage) {
    case spv::StorageClass::Function:
    case spv::StorageClass::Private:
    case spv::StorageClass::Input: return ir::Space::Private;
    case spv::StorageClass::CrossWorkgroup: return ir::Space::Global;
    case spv::StorageClass::UniformConstant: return ir::Space::Constant;
    case spv::StorageClass::Workgroup: return ir::Space::Local;
    case spv::StorageClass::Generic: return ir::Space::Generic;
    default: throw Error("the storage class " + nameOf(storage) + " is not supported");
  }
}

SourceType pointer(const Statement& s) {
  const auto storage = s.as<spv::StorageClass>(1);
  SourceType type = scalar(s.op, ir::Type::pointer(spaceOf(storage)));
  type.storage = storage;
  type.pointee = s[2];
  return type;
}

SourceType array(Context& c, const Statement& s) {
  const SourceType& element = c.valueType(s[1]);
  const uint64_t count = s.op == OpTypeArray ? c.integerConstant(s[2]) : 0;
  Context::limit(count, maxTypeBytes - 1, "the length of an array");
  return {.op = OpTypeArray,
          .size = element.size * count,
          .alignment = element.alignment,
          .count = count,
          .element = &element,
          .depth = element.depth + 1,
          .leaves = element.leaves * count};
}

SourceType structure(Context& c, const Statement& s) {
  SourceType type{
      .op = s.op, .isPacked = c.decoration(s[0], spv::Decoration::CPacked) != nullptr, .leaves = 0};
  for (uint32_t id : s.operands.subspan(1)) {
    const SourceType& member = c.valueType(id);
    const uint64_t alignment = type.isPacked ? 1 : member.alignment;
    type.members.push_back({&member, alignUp(type.size, alignment)});
    type.size = type.members.back().offset + member.size;
    type.alignment = std::max(type.alignment, alignment);
    type.depth = std::max(type.depth, member.depth + 1);
    type.leaves += member.leaves;
  }
  type.count = type.members.size();
  type.size = alignUp(type.size, type.alignment);
  return type;
}

SourceType function(Context& c, const Statement& s) {
  SourceType type{.op = s.op, .element = &c.type(s[1])};
  c.require(type.element->hasValues() || type.element->op == OpTypeVoid, "it returns a type without values");
  Context::limit(s.size() - 2, maxParameters, "the number of a function's parameters");
  for (uint32_t id : s.operands.subspan(2)) type.members.push_back({&c.valueType(id), 0});
  return type;
}

}  // namespace

bool readType(Context& c, const Statement& s) {
  SourceType type;
  switch (s.op) {
    case OpTypeVoid:
    case OpTypeOpaque: type.op = s.op; break;
    case OpTypeBool: type = scalar(s.op, ir::boolean); break;
    case OpTypeInt:
    case OpTypeFloat: type = number(s); break;
    case OpTypeVector: type = vector(c, s); break;
    case OpTypePointer: type = pointer(s); break;
    case OpTypeArray:
    case OpTypeRuntimeArray: type = array(c, s); break;
    case OpTypeStruct: type = structure(c, s); break;
    case OpTypeFunction: type = function(c, s); break;
    // Producers lay handles out as pointers.
    case OpTypeEvent:
    case OpTypeSampler: type = scalar(s.op, ir::i64); break;
    case OpTypeImage:
      type = scalar(s.op, ir::i64);
      type.image = readImageType(c, s);
      break;
    case OpTypeSampledImage:
      type = scalar(s.op, ir::i64.withLanes(2));
      type.image = c.type(s[1]).image;
      break;
    default: return false;
  }
  Context::limit(type.size, maxTypeBytes, "the size of a type");
  Context::limit(type.depth, maxNesting, "the nesting of a type");
  type.leaves = std::clamp<uint64_t>(type.leaves, 1, SourceType::maxSplitLeaves + 1);
  c.defineType(s[0], std::move(type));
  return true;
}

}  // namespace scoria::translator::reader
