#include "translator/passes/builtins/groups.hpp"

#include <algorithm>
#include <bit>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/float_bits.hpp"
#include "translator/passes/builtins/builtins.hpp"

namespace scoria::translator::builtins {
namespace {

using ir::i32;
using ir::literalOf;
using spv::BuiltIn;
using spv::GroupOperation;
using enum spv::Op;

/// A function that all of a group call together, and what it combines two values with.
struct Collective {
  spv::Op uniform;
  spv::Op nonUniform;
  Op op;
  GLSLstd450 glsl = GLSLstd450Bad;
};

constexpr Collective collectives[] = {
    {OpGroupAll, OpGroupNonUniformAll, Op::BitwiseAnd},
    {OpGroupAny, OpGroupNonUniformAny, Op::BitwiseOr},
    {OpGroupIAdd, OpGroupNonUniformIAdd, Op::IAdd},
    {OpGroupFAdd, OpGroupNonUniformFAdd, Op::FAdd},
    {OpGroupSMin, OpGroupNonUniformSMin, Op::Glsl, GLSLstd450SMin},
    {OpGroupUMin, OpGroupNonUniformUMin, Op::Glsl, GLSLstd450UMin},
    {OpGroupFMin, OpGroupNonUniformFMin, Op::Glsl, GLSLstd450NMin},
    {OpGroupSMax, OpGroupNonUniformSMax, Op::Glsl, GLSLstd450SMax},
    {OpGroupUMax, OpGroupNonUniformUMax, Op::Glsl, GLSLstd450UMax},
    {OpGroupFMax, OpGroupNonUniformFMax, Op::Glsl, GLSLstd450NMax},
    {OpGroupIMulKHR, OpGroupNonUniformIMul, Op::IMul},
    {OpGroupFMulKHR, OpGroupNonUniformFMul, Op::FMul},
    {OpGroupBitwiseAndKHR, OpGroupNonUniformBitwiseAnd, Op::BitwiseAnd},
    {OpGroupBitwiseOrKHR, OpGroupNonUniformBitwiseOr, Op::BitwiseOr},
    {OpGroupBitwiseXorKHR, OpGroupNonUniformBitwiseXor, Op::BitwiseXor},
    {OpGroupLogicalAndKHR, OpGroupNonUniformLogicalAnd, Op::BitwiseAnd},
    {OpGroupLogicalOrKHR, OpGroupNonUniformLogicalOr, Op::BitwiseOr},
    {OpGroupLogicalXorKHR, OpGroupNonUniformLogicalXor, Op::BitwiseXor},
};

const Collective* findCollective(spv::Op opcode) {
  const auto* found = std::ranges::find(collectives, opcode, &Collective::uniform);
  return found != std::end(collectives) ? found : nullptr;
}

Value* combine(Emitter& e, const Collective& collective, Value* x, Value* y) {
  return collective.op == Op::Glsl ? e.glsl(collective.glsl, {x, y}) : e.binary(collective.op, x, y);
}

/// What an exclusive scan gives the first work-item.
uint64_t identityOf(const Collective& collective, Type type) {
  if (collective.op == Op::BitwiseAnd) return type.laneMask();
  if (collective.op == Op::IMul) return 1;
  if (collective.op == Op::FMul) return ir::floatToBits(1, type.bits);
  const FloatFormat format(type.bits);
  switch (collective.glsl) {
    case GLSLstd450SMin: return type.laneMask() >> 1;
    case GLSLstd450SMax: return ~(type.laneMask() >> 1);
    case GLSLstd450UMin: return type.laneMask();
    case GLSLstd450NMin: return format.infinity();
    case GLSLstd450NMax: return format.infinity() | format.signBit();
    default: return 0;
  }
}

Value* workItem(Emitter& e, BuiltIn builtIn, uint64_t axis = 0) {
  return e.emit(Op::WorkItem, i32, {}, {literalOf(builtIn), axis});
}

/// Vulkan's broadcast takes only a constant lane on some devices; a shuffle takes any.
Value* shuffle(Emitter& e, Value* x, Value* lane) {
  const spv::Op opcode =
      lane->as<ir::Constant>() != nullptr ? OpGroupNonUniformBroadcast : OpGroupNonUniformShuffle;
  return e.emit(Op::Group, x->type(), {x, lane}, {literalOf(opcode), literalOf(spv::Scope::Subgroup)});
}

/// A cluster is at most a sub-group.
Value* clusterSize(Emitter& e, const Value* asked) {
  const auto* size = asked->as<ir::Constant>();
  if (size == nullptr || !std::has_single_bit(size->bits())) {
    throw Error("the cluster size of a sub-group function must be a constant power of two");
  }
  return e.constant(i32, std::min<uint64_t>(size->bits(), e.translation.target.subgroupSize));
}

Value* rotate(Emitter& e, const Instruction& group) {
  Value* size = group.operands().size() > 2 ? e.zeroResize(group.operand(2), 32)
                                            : e.constant(i32, e.translation.target.subgroupSize);
  Value* lane = workItem(e, BuiltIn::SubgroupLocalInvocationId);
  Value* moved = e.add(lane, e.zeroResize(group.operand(1), 32));
  return shuffle(e, group.operand(0),
                 e.invoke(cl::Bitselect, {lane, moved, e.binaryWith(Op::ISub, size, 1)}));
}

Value* lowerForSubgroup(Emitter& e, Instruction& group) {
  e.translation.reflection.usesSubgroups = true;
  const auto opcode = group.literal<spv::Op>(0);
  if (opcode == OpGroupNonUniformRotateKHR) return rotate(e, group);
  if (opcode == OpGroupBroadcast || opcode == OpGroupNonUniformBroadcast) {
    return shuffle(e, group.operand(0), e.zeroResize(e.extract(group.operand(1), 0), 32));
  }
  if (const Collective* collective = findCollective(opcode))
    group.literals[0] = literalOf(collective->nonUniform);
  if (group.operands().size() < 2) return nullptr;
  // The only second operand of a reduction is its cluster size.
  group.setOperand(
      1, group.literals.size() > 2 ? clusterSize(e, group.operand(1)) : e.zeroResize(group.operand(1), 32));
  return nullptr;
}

/// The work-items of a group hand values to each other through slots of local memory. Every function ends
/// with a barrier, so that the next may reuse them.
class Exchange {
 public:
  Exchange(Emitter& e, Type type, Value* slots)
      : e_(e), type_(type), slots_(slots), self_(workItem(e, BuiltIn::LocalInvocationIndex)) {}

  Value* broadcast(Value* x, Value* localId) {
    Value* isSource = e_.constant(ir::boolean, 1);
    for (unsigned axis = 0; axis < localId->type().lanes; ++axis) {
      const BuiltIn id =
          localId->type().isVector() ? BuiltIn::LocalInvocationId : BuiltIn::LocalInvocationIndex;
      isSource =
          e_.bitAnd(isSource, e_.equal(workItem(e_, id, axis), e_.zeroResize(e_.extract(localId, axis), 32)));
    }
    e_.ifThen(isSource, [&] { write(e_.zero(i32), x); });
    barrier();
    return finish(read(e_.zero(i32)));
  }

  /// Each sub-group reduces its own values, and then all of the partial results.
  Value* reduceBySubgroups(const Collective& collective, Value* x) {
    const auto reduce = [&](Value* value) {
      // Booleans are integers here.
      const spv::Op opcode = collective.op == Op::BitwiseAnd   ? OpGroupNonUniformBitwiseAnd
                             : collective.op == Op::BitwiseOr  ? OpGroupNonUniformBitwiseOr
                             : collective.op == Op::BitwiseXor ? OpGroupNonUniformBitwiseXor
                                                               : collective.nonUniform;
      return e_.emit(Op::Group, type_, {value},
                     {literalOf(opcode), literalOf(spv::Scope::Subgroup), literalOf(GroupOperation::Reduce)});
    };
    Value* partial = reduce(x);
    Value* lane = workItem(e_, BuiltIn::SubgroupLocalInvocationId);
    e_.ifThen(e_.compareWith(Op::IEqual, lane, 0),
              [&] { write(workItem(e_, BuiltIn::SubgroupId), partial); });
    barrier();
    Value* count = workItem(e_, BuiltIn::NumSubgroups);
    Value* total = e_.allocate(type_.bytes(), type_.bytes());
    e_.store(total, e_.constant(type_, identityOf(collective, type_)), type_.bytes());
    e_.countedLoop(lane, count, workItem(e_, BuiltIn::SubgroupSize), [&](Value* index) {
      e_.store(total, combine(e_, collective, e_.load(type_, total, type_.bytes()), read(index)),
               type_.bytes());
    });
    return finish(reduce(e_.load(type_, total, type_.bytes())));
  }

  /// Leaves the inclusive scan in the slots, doubling the distance that each has reached in every round.
  Value* scan(const Collective& collective, GroupOperation operation, Value* x) {
    Value* count =
        e_.multiply(workItem(e_, BuiltIn::WorkgroupSize, 0), workItem(e_, BuiltIn::WorkgroupSize, 1));
    count = e_.multiply(count, workItem(e_, BuiltIn::WorkgroupSize, 2));
    write(self_, x);
    barrier();
    e_.doWhile(e_.constant(i32, 1), [&](Value* distance) {
      Value* own = read(self_);
      Value* sum =
          e_.select(e_.unsignedLess(self_, distance), own, combine(e_, collective, before(distance), own));
      barrier();
      write(self_, sum);
      barrier();
      Value* next = e_.shiftLeft(distance, 1);
      return Emitter::Iteration{next, e_.unsignedLess(next, count)};
    });
    if (operation == GroupOperation::Reduce) return finish(read(e_.binaryWith(Op::ISub, count, 1)));
    if (operation == GroupOperation::InclusiveScan) return finish(read(self_));
    Value* identity = e_.constant(type_, identityOf(collective, type_));
    return finish(e_.select(e_.compareWith(Op::IEqual, self_, 0), identity, before(e_.constant(i32, 1))));
  }

 private:
  Value* slot(Value* index) { return e_.pointerAdd(slots_, index, type_.bytes()); }
  Value* read(Value* index) { return e_.load(type_, slot(index), type_.bytes()); }
  void write(Value* index, Value* x) { e_.store(slot(index), x, type_.bytes()); }
  Value* before(Value* distance) { return read(e_.invoke(cl::USub_sat, {self_, distance})); }

  void barrier() {
    const auto semantics =
        spv::MemorySemanticsMask::AcquireRelease | spv::MemorySemanticsMask::WorkgroupMemory;
    e_.emit(Op::ControlBarrier, ir::voidType, {},
            {literalOf(spv::Scope::Workgroup), literalOf(spv::Scope::Workgroup), literalOf(semantics)});
  }
  Value* finish(Value* result) {
    barrier();
    return result;
  }

  Emitter& e_;
  Type type_;
  Value* slots_;
  Value* self_;
};

uint64_t mostWorkItems(const KernelInfo& kernel) {
  if (!kernel.requiredGroupSize) return maxGroupSize;
  const auto [x, y, z] = *kernel.requiredGroupSize;
  return std::min<uint64_t>(uint64_t{x} * y * z, maxGroupSize);
}

GroupOperation operationOf(const Instruction& group) {
  return group.literals.size() > 2 ? group.literal<GroupOperation>(2) : GroupOperation::Reduce;
}

bool reducesBySubgroups(const Instruction& group, const Target& target) {
  return operationOf(group) == GroupOperation::Reduce && target.has(Feature::Subgroups);
}

/// How many values a work-group function keeps in local memory.
uint64_t slotsFor(const Instruction& group, const KernelInfo& kernel, const Target& target) {
  if (group.literal<spv::Op>(0) == OpGroupBroadcast) return 1;
  const uint64_t sharers = reducesBySubgroups(group, target) ? target.subgroupSize : 1;
  return (mostWorkItems(kernel) + sharers - 1) / sharers;
}

}  // namespace

Value* Groups::scratch(Emitter& e, Type type, uint64_t slots) {
  ir::Variable*& variable = scratchByType_[type.key()];
  if (variable == nullptr) {
    variable = e.module().addVariable("group.scratch." + std::to_string(type.key()), ir::Space::Local, 0,
                                      type.bytes());
  }
  variable->size = std::max(variable->size, slots * type.bytes());
  return variable;
}

Value* Groups::lowerForWorkGroup(Emitter& e, const Instruction& group, Value* x) {
  const Type type = x->type();
  if (type.isBool()) {
    Value* number = e.select(x, e.constant(i32, 1), e.zero(i32));
    return e.compareWith(Op::INotEqual, lowerForWorkGroup(e, group, number), 0);
  }
  const auto opcode = group.literal<spv::Op>(0);
  Translation& translation = e.translation;
  Exchange exchange(e, type, scratch(e, type, slotsFor(group, translation.kernel, translation.target)));
  if (opcode == OpGroupBroadcast) return exchange.broadcast(x, group.operand(1));
  if (!reducesBySubgroups(group, translation.target))
    return exchange.scan(*findCollective(opcode), operationOf(group), x);
  translation.reflection.usesSubgroups = true;
  return exchange.reduceBySubgroups(*findCollective(opcode), x);
}

Value* Groups::lower(Emitter& e, Instruction& group) {
  e.translation.reflection.usesGroups = true;
  if (group.literal<spv::Scope>(1) == spv::Scope::Subgroup) return lowerForSubgroup(e, group);
  const auto opcode = group.literal<spv::Op>(0);
  if (opcode != OpGroupBroadcast && findCollective(opcode) == nullptr) {
    throw Error("a non-uniform group function must have the scope of a sub-group");
  }
  std::vector<Value*> lanes = e.lanes(group.operand(0));
  for (Value*& lane : lanes) lane = lowerForWorkGroup(e, group, lane);
  return e.construct(lanes);
}

}  // namespace scoria::translator::builtins

namespace scoria::translator {

uint64_t groupScratchSize(std::span<const ir::Instruction* const> groups, const KernelInfo& kernel,
                          const Target& target) {
  std::map<uint32_t, uint64_t> sizeByType;
  for (const ir::Instruction* group : groups) {
    if (group->literal<spv::Scope>(1) == spv::Scope::Subgroup || group->operands().empty()) continue;
    const ir::Type lane = group->operand(0)->type().scalar();
    const ir::Type slot = lane.isBool() ? ir::i32 : lane;
    uint64_t& size = sizeByType[slot.key()];
    size = std::max(size, builtins::slotsFor(*group, kernel, target) * slot.bytes());
  }
  uint64_t total = 0;
  for (const auto& [type, size] : sizeByType) total += size;
  return total;
}

}  // namespace scoria::translator
