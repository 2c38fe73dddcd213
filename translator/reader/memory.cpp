// Private variables, loads, stores, copies, and all that is done with pointers.

#include <algorithm>

#include "translator/reader/objects.hpp"
#include "translator/reader/spaces.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;
using ir::Op;
using ir::Space;

constexpr uint64_t widestVectorBytes = 128;

struct MemoryOperands {
  uint32_t alignment = 0;
  bool isVolatile = false;
};

/// Advances `at` past them.
MemoryOperands readMemoryOperands(const Statement& s, size_t& at) {
  if (at >= s.size()) return {};
  const uint32_t mask = s[at++];
  const auto has = [&](spv::MemoryAccessMask bit) { return (mask & static_cast<uint32_t>(bit)) != 0; };
  return {has(spv::MemoryAccessMask::Aligned) ? s[at++] : 0, has(spv::MemoryAccessMask::Volatile)};
}

Place placeAt(Context& c, size_t index, MemoryOperands operands, uint64_t naturalAlignment) {
  const Object pointer = c.objectAt(index);
  c.require(pointer.type->lowered.isPointer(), "a pointer is expected");
  const uint64_t alignment = operands.alignment != 0 ? ir::alignmentAt(operands.alignment, widestVectorBytes)
                             : pointer.pointsIntoPacked ? 1
                                                        : naturalAlignment;
  return {c.valueOf(pointer), alignment, operands.isVolatile};
}

void readVariable(Context& c, const Statement& s) {
  if (c.loweredResult() != ir::Type::pointer(Space::Private)) {
    c.require(c.loweredResult().space == Space::Local, "its storage class is not one for a function");
    return declareVariable(c, s);
  }
  const SourceType& type = c.pointee(c.resultType());
  const uint64_t alignment = c.declaredAlignment(s[1], type.alignment);
  ir::Instruction* object = c.b.allocate(std::max<uint64_t>(type.size, 1), alignment);
  if (c.lines) object->location = c.lines->declare(c.name(s[1]));
  if (s.size() > 3) {
    const Object initializer = c.objectAt(3);
    c.requireType(initializer, type);
    store(c, {object, alignment}, initializer);
  }
  c.setResult(object);
}

void readLoad(Context& c, const Statement& s) {
  const SourceType& type = c.resultType();
  const Definition& source = c.definition(s[2]);
  if (source.kind == Definition::Kind::BuiltIn && c.pointee(*source.object.type).lowered == type.lowered) {
    return c.setResult(builtInValue(c, s[2]));
  }
  size_t at = 3;
  c.setResult(load(c, type, placeAt(c, 2, readMemoryOperands(s, at), type.alignment)));
}

void readStore(Context& c, const Statement& s) {
  const Object object = c.objectAt(1);
  size_t at = 2;
  store(c, placeAt(c, 0, readMemoryOperands(s, at), object.type->alignment), object);
}

void readCopy(Context& c, const Statement& s) {
  const bool isSized = s.op == OpCopyMemorySized;
  const SourceType* type = isSized ? nullptr : &c.pointee(*c.objectAt(0).type);
  size_t at = isSized ? 3 : 2;
  const MemoryOperands toOperands = readMemoryOperands(s, at);
  const MemoryOperands fromOperands = at < s.size() ? readMemoryOperands(s, at) : toOperands;
  const Place to = placeAt(c, 0, toOperands, isSized ? 1 : type->alignment);
  const Place from = placeAt(c, 1, fromOperands, isSized ? 1 : type->alignment);
  copyBytes(c, to, from, isSized ? c.scalarIntegerAt(2) : c.b.constant(ir::i64, type->size));
}

Object accessChain(Context& c, const Statement& s, bool hasElement) {
  Object result = c.objectAt(2);
  const SourceType* type = &c.pointee(*result.type);
  result.value = c.valueOf(result);
  uint64_t offset = 0;
  const auto advance = [&](size_t at, uint64_t stride) {
    ir::Value* index = c.scalarIntegerAt(at);
    if (const auto* known = index->as<ir::Constant>()) {
      offset += static_cast<uint64_t>(known->signedValue()) * stride;
    } else if (stride != 0) {
      result.value = c.b.pointerAdd(result.value, index, stride);
    }
  };
  if (hasElement) advance(3, type->size);
  for (size_t at = hasElement ? 4 : 3; at < s.size(); ++at) {
    if (type->element != nullptr) {
      type = type->element;
      advance(at, type->size);
      continue;
    }
    const uint64_t index = c.integerConstant(s[at]);
    c.require(index < type->members.size(), "there is no such member");
    result.pointsIntoPacked |= type->isPacked;
    offset += type->members[index].offset;
    type = type->members[index].type;
  }
  result.value = c.b.pointerOffset(result.value, static_cast<int64_t>(offset));
  return result;
}

ir::Value* addressAt(Context& c, size_t index) { return c.b.bitcast(c.pointerAt(index), ir::i64); }

ir::Type resultOfKind(Context& c, ir::Type::Kind kind) {
  const ir::Type type = c.loweredResult();
  c.require(type.kind == kind, "its result is of the wrong type");
  return type;
}

ir::Value* castPointer(Context& c) {
  const ir::Type type = resultOfKind(c, ir::Type::Kind::Pointer);
  ir::Value* pointer = c.pointerAt(2);
  if (c.objectAt(2).type->lowered == type || pointer->type() == type) return pointer;
  if (type.space != Space::Generic && pointer->type().space != Space::Generic)
    return c.b.bitcast(pointer, type);
  return c.b.emit(Op::CastSpace, type, {pointer});
}

/// LLVM's optimiser makes these two, which SPIR-V does not have: a bit for each lane.
ir::Value* packBooleans(ir::Builder& b, ir::Value* booleans, ir::Type type) {
  ir::Value* bits = b.zero(type);
  for (unsigned lane = 0; lane < booleans->type().lanes; ++lane) {
    bits = b.bitOr(bits, b.select(b.extract(booleans, lane), b.constant(type, 1U << lane), b.zero(type)));
  }
  return bits;
}

ir::Value* unpackBooleans(ir::Builder& b, ir::Value* bits, unsigned count) {
  std::vector<ir::Value*> lanes(count);
  for (unsigned lane = 0; lane < count; ++lane)
    lanes[lane] = b.compareWith(Op::INotEqual, b.mask(bits, 1U << lane), 0);
  return b.construct(lanes);
}

bool holdsBooleans(ir::Type integer, ir::Type booleans) {
  return booleans.isBool() && booleans.isVector() && integer.isInt() && !integer.isVector() &&
         integer.bits >= booleans.lanes;
}

ir::Value* bitcast(Context& c) {
  const ir::Type type = c.loweredResult();
  ir::Value* source = c.valueAt(2);
  if (type.isPointer() && source->type().isPointer()) return castPointer(c);
  if (holdsBooleans(type, source->type())) return packBooleans(c.b, source, type);
  if (holdsBooleans(source->type(), type)) return unpackBooleans(c.b, source, type.lanes);
  c.require(type == source->type() || (!type.isBool() && type.bytes() == source->type().bytes()),
            "the types differ in size");
  return c.b.bitcast(source, type);
}

ir::Value* genericOperand(Context& c) {
  ir::Value* pointer = c.pointerAt(2);
  c.require(pointer->type().space == Space::Generic, "a generic pointer is expected");
  return pointer;
}

ir::Value* checkedCast(Context& c) {
  const Space space = resultOfKind(c, ir::Type::Kind::Pointer).space;
  c.require(space != Space::Generic && space != Space::Constant, "its storage class is wrong");
  return castIfInSpace(c.b, genericOperand(c), space);
}

ir::Value* difference(Context& c) {
  const uint64_t stride = c.pointee(*c.objectAt(2).type).size;
  c.require(stride != 0, "the elements have no size");
  ir::Value* left = addressAt(c, 2);
  ir::Value* count = c.b.binaryWith(Op::SDiv, c.b.subtract(left, addressAt(c, 3)), stride);
  return c.b.signResize(count, resultOfKind(c, ir::Type::Kind::Int).bits);
}

}  // namespace

bool readMemory(Context& c, const Statement& s) {
  switch (s.op) {
    case OpVariable: readVariable(c, s); break;
    case OpLoad: readLoad(c, s); break;
    case OpStore: readStore(c, s); break;
    case OpCopyMemory:
    case OpCopyMemorySized: readCopy(c, s); break;
    case OpAccessChain:
    case OpInBoundsAccessChain: c.setResult(accessChain(c, s, false)); break;
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: c.setResult(accessChain(c, s, true)); break;
    case OpBitcast: c.setResult(bitcast(c)); break;
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr: c.setResult(castPointer(c)); break;
    case OpGenericCastToPtrExplicit: c.setResult(checkedCast(c)); break;
    case OpGenericPtrMemSemantics: c.setResult(semanticsFor(c.b, genericOperand(c))); break;
    case OpConvertPtrToU:
      c.setResult(c.b.zeroResize(addressAt(c, 2), resultOfKind(c, ir::Type::Kind::Int).bits));
      break;
    case OpConvertUToPtr:
      c.setResult(c.b.bitcast(c.b.zeroResize(c.scalarIntegerAt(2), 64), c.loweredResult()));
      break;
    case OpPtrEqual:
    case OpPtrNotEqual: {
      ir::Value* left = addressAt(c, 2);
      c.setResult(c.b.compare(s.op == OpPtrEqual ? Op::IEqual : Op::INotEqual, left, addressAt(c, 3)));
      break;
    }
    case OpPtrDiff: c.setResult(difference(c)); break;
    case OpSizeOf:
      c.setResult(c.b.constant(resultOfKind(c, ir::Type::Kind::Int), c.pointee(*c.objectAt(2).type).size));
      break;
    default: return false;
  }
  return true;
}

}  // namespace scoria::translator::reader
