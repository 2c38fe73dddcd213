// Atomics, barriers, asynchronous copies and group functions.

#include <algorithm>

#include "translator/reader/spaces.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;
using enum spv::MemorySemanticsMask;
using ir::literalOf;
using ir::Op;

/// An operand that is known only at run time counts as the strongest value that it could have.
uint64_t constantOr(Context& c, size_t index, uint64_t strongest) {
  const auto* known = c.scalarIntegerAt(index)->as<ir::Constant>();
  return known != nullptr ? known->bits() : strongest;
}

uint64_t memoryScope(Context& c, size_t index) {
  const uint64_t scope = constantOr(c, index, literalOf(spv::Scope::Device));
  c.require(scope <= literalOf(spv::Scope::Invocation), "its scope is unknown");
  return scope;
}

uint64_t semantics(Context& c, size_t index) {
  return constantOr(c, index, literalOf(SequentiallyConsistent | allMemory));
}

uint64_t executionScope(Context& c, size_t index) {
  const uint64_t scope = c.integerConstant((*c.current)[index]);
  c.require(scope <= literalOf(spv::Scope::Subgroup), "its execution scope is too narrow");
  // LLVM's back end repeats a barrier's memory scope here.
  return std::max(scope, literalOf(spv::Scope::Workgroup));
}

/// Its pointer, scope and semantics are the operands from `at` on.
ir::Instruction* atomic(Context& c, Op op, ir::Type type, size_t at, ir::List<ir::Value*> values) {
  const ir::Type data = values.empty() ? type : values[0]->type();
  if (data.bits < 32) throw Unsupported("atomics of fewer than 32 bits are not supported");
  ir::Value* pointer = c.pointerAt(at);
  c.require(pointer->type().space != ir::Space::Constant, "its memory is constant");
  ir::Instruction* result = c.b.emit(op, type, {pointer}, {memoryScope(c, at + 1), semantics(c, at + 2)});
  for (ir::Value* value : values) result->addOperand(value);
  return result;
}

ir::Value* compareExchange(Context& c) {
  const uint64_t onFailure = semantics(c, 5);
  ir::Instruction* result =
      atomic(c, Op::AtomicCompareExchange, c.loweredResult(), 2, {c.valueAt(6), c.valueAt(7)});
  result->literals.push_back(onFailure);
  return result;
}

ir::Value* step(Context& c, Op op) {
  const ir::Type type = c.loweredResult();
  return atomic(c, op, type, 2, {c.b.constant(type, 1)});
}

void asyncCopy(Context& c) {
  if (executionScope(c, 2) != literalOf(spv::Scope::Workgroup)) {
    throw Unsupported("asynchronous copies by a sub-group are not supported");
  }
  const SourceType& element = c.pointee(*c.objectAt(3).type);
  ir::Value* to = c.pointerAt(3);
  ir::Value* from = c.pointerAt(4);
  const auto goes = [&](ir::Space source, ir::Space destination) {
    return from->type().space == source && to->type().space == destination;
  };
  c.require(goes(ir::Space::Global, ir::Space::Local) || goes(ir::Space::Local, ir::Space::Global),
            "it does not copy between global and local memory");
  c.require(!element.isAggregate(), "its elements are aggregates");
  c.b.emit(Op::AsyncCopy, ir::voidType, {to, from, c.scalarIntegerAt(5), c.scalarIntegerAt(6)},
           {element.size, element.alignment});
  c.setResult(c.b.zero(c.loweredResult()));
}

/// What a group function takes and gives. Its values are a first one, then scalar integers.
struct GroupShape {
  enum class Type : uint8_t { None, Data, Integer, Float, Bool, Ballot, Index };
  Type first;
  Type result;  ///< None: that of the first value.
  bool hasOperation = false;
  size_t fewestIndices = 0;
  size_t mostIndices = 0;
};

std::optional<GroupShape> groupShape(spv::Op op) {
  using enum GroupShape::Type;
  const auto within = [&](spv::Op first, spv::Op last) { return op >= first && op <= last; };
  const size_t cluster = within(OpGroupNonUniformIAdd, OpGroupNonUniformLogicalXor) ? 1 : 0;
  switch (op) {
    case OpGroupNonUniformElect: return GroupShape{None, Bool};
    case OpGroupAll:
    case OpGroupAny:
    case OpGroupNonUniformAll:
    case OpGroupNonUniformAny: return GroupShape{Bool, Bool};
    case OpGroupNonUniformAllEqual: return GroupShape{Data, Bool};
    case OpGroupNonUniformBroadcastFirst: return GroupShape{Data, None};
    case OpGroupNonUniformBallot: return GroupShape{Bool, Ballot};
    case OpGroupNonUniformInverseBallot: return GroupShape{Ballot, Bool};
    case OpGroupNonUniformBallotBitExtract: return GroupShape{Ballot, Bool, false, 1, 1};
    case OpGroupNonUniformBallotBitCount: return GroupShape{Ballot, Index, true};
    case OpGroupNonUniformBallotFindLSB:
    case OpGroupNonUniformBallotFindMSB: return GroupShape{Ballot, Index};
    case OpGroupNonUniformRotateKHR: return GroupShape{Data, None, false, 1, 2};
    case OpGroupFAdd:
    case OpGroupFMin:
    case OpGroupFMax:
    case OpGroupFMulKHR:
    case OpGroupNonUniformFAdd:
    case OpGroupNonUniformFMul:
    case OpGroupNonUniformFMin:
    case OpGroupNonUniformFMax: return GroupShape{Float, None, true, 0, cluster};
    default: break;
  }
  if (op == OpGroupBroadcast || op == OpGroupNonUniformBroadcast ||
      within(OpGroupNonUniformShuffle, OpGroupNonUniformShuffleDown)) {
    return GroupShape{Data, None, false, 1, 1};
  }
  if (within(OpGroupNonUniformLogicalAnd, OpGroupNonUniformLogicalXor) ||
      within(OpGroupLogicalAndKHR, OpGroupLogicalXorKHR)) {
    return GroupShape{Bool, None, true, 0, cluster};
  }
  if (cluster != 0 || within(OpGroupIAdd, OpGroupSMax) || within(OpGroupIMulKHR, OpGroupBitwiseXorKHR)) {
    return GroupShape{Integer, None, true, 0, cluster};
  }
  return std::nullopt;
}

bool fits(ir::Type type, GroupShape::Type wanted) {
  switch (wanted) {
    case GroupShape::Type::Integer: return type.isInt();
    case GroupShape::Type::Float: return type.isFloat();
    case GroupShape::Type::Bool: return type == ir::boolean;
    case GroupShape::Type::Ballot: return type == ir::i32.withLanes(4);
    case GroupShape::Type::Index: return type.isInt() && !type.isVector();
    default: return !type.isPointer();
  }
}

ir::Value* groupFunction(Context& c, const Statement& s, const GroupShape& shape) {
  const ir::Type type = c.loweredResult();
  std::vector<uint64_t> literals{literalOf(s.op), executionScope(c, 2)};
  size_t at = 3;
  if (shape.hasOperation) {
    c.require(s.as<spv::GroupOperation>(at) <= spv::GroupOperation::ClusteredReduce,
              "its operation is unknown");
    literals.push_back(s[at++]);
  }
  std::vector<ir::Value*> values;
  if (shape.first != GroupShape::Type::None) {
    values.push_back(c.valueAt(at++));
    c.require(fits(values[0]->type(), shape.first), "its value is of the wrong type");
  }
  c.require(shape.result == GroupShape::Type::None ? type == values[0]->type() : fits(type, shape.result),
            "its result is of the wrong type");
  c.require(s.size() >= at + shape.fewestIndices && s.size() <= at + shape.mostIndices,
            "the number of operands is wrong");
  for (; at < s.size(); ++at) {
    values.push_back(s.op == OpGroupBroadcast ? c.valueAt(at, ir::Type::Kind::Int) : c.scalarIntegerAt(at));
    c.require(values.back()->type().lanes <= 3, "a local id has more than three lanes");
  }
  return c.b.emit(Op::Group, type, values, literals);
}

}  // namespace

bool readSynchronization(Context& c, const Statement& s) {
  switch (s.op) {
    case OpAtomicLoad: c.setResult(atomic(c, Op::AtomicLoad, c.loweredResult(), 2, {})); break;
    case OpAtomicStore: atomic(c, Op::AtomicStore, ir::voidType, 0, {c.valueAt(3)}); break;
    case OpAtomicCompareExchange:
    case OpAtomicCompareExchangeWeak: c.setResult(compareExchange(c)); break;
    case OpAtomicIIncrement: c.setResult(step(c, Op::AtomicIAdd)); break;
    case OpAtomicIDecrement: c.setResult(step(c, Op::AtomicISub)); break;
    case OpAtomicFlagClear: atomic(c, Op::AtomicStore, ir::voidType, 0, {c.b.zero(ir::i32)}); break;
    case OpAtomicFlagTestAndSet: {
      ir::Value* before = atomic(c, Op::AtomicExchange, ir::i32, 2, {c.b.constant(ir::i32, 1)});
      c.setResult(c.b.compareWith(Op::INotEqual, before, 0));
      break;
    }
    case OpControlBarrier:
      c.b.emit(Op::ControlBarrier, ir::voidType, {},
               {executionScope(c, 0), memoryScope(c, 1), semantics(c, 2)});
      break;
    case OpMemoryBarrier:
      c.b.emit(Op::MemoryBarrier, ir::voidType, {}, {memoryScope(c, 0), semantics(c, 1)});
      break;
    case OpGroupAsyncCopy: asyncCopy(c); break;
    case OpGroupWaitEvents:
      c.b.emit(
          Op::ControlBarrier, ir::voidType, {},
          {executionScope(c, 0), literalOf(spv::Scope::Workgroup), literalOf(AcquireRelease | allMemory)});
      break;
    default:
      if (const std::optional<GroupShape> shape = groupShape(s.op)) {
        c.setResult(groupFunction(c, s, *shape));
        break;
      }
      const std::optional<Op> op = ir::opForSpirv(static_cast<uint32_t>(s.op));
      if (!op || !ir::hasTrait(*op, ir::trait::Atomic)) return false;
      c.setResult(atomic(c, *op, c.loweredResult(), 2, {c.valueAt(5)}));
  }
  return true;
}

}  // namespace scoria::translator::reader
