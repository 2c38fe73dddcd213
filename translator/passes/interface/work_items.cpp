#include <spirv/unified1/spirv.hpp11>

#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// OpenCL's view of a launch. Values that always fit in 32 bits are i32, the others i64.
class WorkItemValues {
 public:
  WorkItemValues(Builder& builder, const Translation& translation)
      : b_(builder), translation_(translation), isGeneral_(translation.key.generalRange) {}

  Value* get(spv::BuiltIn builtIn, uint64_t axis) {
    switch (builtIn) {
      case spv::BuiltIn::WorkDim: return readParameter(b_, i32, ParameterKind::WorkDimensions);
      case spv::BuiltIn::GlobalOffset:
        return isGeneral_ ? range(ParameterKind::GlobalOffset, axis) : b_.zero(i64);
      case spv::BuiltIn::GlobalSize: return globalSize(axis);
      case spv::BuiltIn::GlobalInvocationId: return continued(builtIn, ParameterKind::FirstGlobalId, axis);
      case spv::BuiltIn::GlobalLinearId: return globalLinearId();
      case spv::BuiltIn::WorkgroupId: return continued(builtIn, ParameterKind::FirstGroupId, axis);
      case spv::BuiltIn::NumWorkgroups:
        return isGeneral_ ? range(ParameterKind::GroupCount, axis) : wide(input(builtIn, axis));
      case spv::BuiltIn::WorkgroupSize: return groupSize(axis);
      case spv::BuiltIn::EnqueuedWorkgroupSize: return enqueuedGroupSize(axis);
      case spv::BuiltIn::LocalInvocationId:
      case spv::BuiltIn::LocalInvocationIndex:
      case spv::BuiltIn::SubgroupId:
      case spv::BuiltIn::SubgroupLocalInvocationId: return input(builtIn, axis);
      case spv::BuiltIn::SubgroupMaxSize: return fullSubgroupSize();
      case spv::BuiltIn::SubgroupSize: return subgroupSize();
      case spv::BuiltIn::NumSubgroups: return subgroupsIn(items(spv::BuiltIn::WorkgroupSize));
      case spv::BuiltIn::NumEnqueuedSubgroups: return subgroupsIn(items(spv::BuiltIn::EnqueuedWorkgroupSize));
      case spv::BuiltIn::SubgroupLtMask: return lanesBelow(lane(0), axis);
      case spv::BuiltIn::SubgroupLeMask: return lanesBelow(lane(1), axis);
      case spv::BuiltIn::SubgroupEqMask: return lanesBetween(lane(0), lane(1), axis);
      case spv::BuiltIn::SubgroupGeMask: return lanesBetween(lane(0), fullSubgroupSize(), axis);
      case spv::BuiltIn::SubgroupGtMask: return lanesBetween(lane(1), fullSubgroupSize(), axis);
      default:
        throw Error("built-in variable " + std::to_string(literalOf(builtIn)) + " is not one of OpenCL's");
    }
  }

  Value* isPastRange() {
    Value* isPast = b_.zero(boolean);
    for (uint64_t axis = 0; axis < 3; ++axis) {
      const unsigned bits = isGeneral_ ? 64 : 32;
      Value* position = b_.zeroResize(globalPosition(axis), bits);
      Value* size = b_.zeroResize(globalSize(axis), bits);
      isPast = b_.bitOr(isPast, b_.compare(Op::UGreaterThanEqual, position, size));
    }
    return isPast;
  }

 private:
  Value* input(spv::BuiltIn builtIn, uint64_t axis = 0) { return readInput(b_, builtIn, axis); }
  Value* range(ParameterKind kind, uint64_t axis) { return readParameter(b_, i64, kind, axis); }
  Value* wide(Value* value) { return b_.zeroResize(value, 64); }

  /// An id that Vulkan counts from zero in each dispatch.
  Value* continued(spv::BuiltIn builtIn, ParameterKind first, uint64_t axis) {
    Value* id = wide(input(builtIn, axis));
    return isGeneral_ ? b_.add(id, range(first, axis)) : id;
  }

  Value* globalPosition(uint64_t axis) {
    Value* id = get(spv::BuiltIn::GlobalInvocationId, axis);
    return isGeneral_ ? b_.subtract(id, get(spv::BuiltIn::GlobalOffset, axis)) : id;
  }

  Value* globalSize(uint64_t axis) {
    if (isGeneral_ || translation_.key.clipRange) return range(ParameterKind::GlobalSize, axis);
    Value* groups = input(spv::BuiltIn::NumWorkgroups, axis);
    return wide(b_.multiply(groups, groupSize(axis)));
  }

  Value* globalLinearId() {
    Value* id = globalPosition(2);
    for (uint64_t axis : {1U, 0U}) {
      id = b_.multiply(id, globalSize(axis));
      id = b_.add(id, globalPosition(axis));
    }
    return id;
  }

  Value* groupSize(uint64_t axis) {
    if (!isGeneral_ && translation_.kernel.requiredGroupSize) return enqueuedGroupSize(axis);
    return b_.emit(Op::SpecConstant, i32, {}, {axis});
  }

  Value* enqueuedGroupSize(uint64_t axis) {
    if (const auto& required = translation_.kernel.requiredGroupSize)
      return b_.constant(i32, required->at(axis));
    return isGeneral_ ? readParameter(b_, i32, ParameterKind::EnqueuedGroupSize, axis) : groupSize(axis);
  }

  Value* items(spv::BuiltIn size) {
    Value* product = get(size, 0);
    for (uint64_t axis : {1U, 2U}) product = b_.multiply(product, get(size, axis));
    return product;
  }

  Value* fullSubgroupSize() { return b_.constant(i32, translation_.target.subgroupSize); }

  Value* subgroupsIn(Value* count) {
    Value* padded = b_.binaryWith(Op::IAdd, count, translation_.target.subgroupSize - 1);
    return b_.binary(Op::UDiv, padded, fullSubgroupSize());
  }

  /// The last sub-group of a work-group has what is left.
  Value* subgroupSize() {
    Value* before = b_.multiply(input(spv::BuiltIn::SubgroupId), fullSubgroupSize());
    Value* left = b_.subtract(items(spv::BuiltIn::WorkgroupSize), before);
    return b_.select(b_.unsignedLess(left, fullSubgroupSize()), left, fullSubgroupSize());
  }

  Value* lane(uint64_t plus) {
    return b_.binaryWith(Op::IAdd, input(spv::BuiltIn::SubgroupLocalInvocationId), plus);
  }

  /// One 32-bit word of the mask of the lanes below `end`.
  Value* lanesBelow(Value* end, uint64_t word) {
    Value* count = b_.binaryWith(Op::ISub, end, 32 * word);
    Value* all = b_.constant(i32, ~0U);
    Value* some = b_.bitNot(b_.binary(Op::ShiftLeftLogical, all, b_.mask(count, 31)));
    Value* someOrAll = b_.select(b_.compareWith(Op::SLessThan, count, 32), some, all);
    return b_.select(b_.signedLess(count, b_.zero(i32)), b_.zero(i32), someOrAll);
  }

  Value* lanesBetween(Value* begin, Value* end, uint64_t word) {
    Value* before = lanesBelow(begin, word);
    return b_.bitXor(before, lanesBelow(end, word));
  }

  Builder& b_;
  const Translation& translation_;
  bool isGeneral_;
};

bool involvesSubgroups(const Instruction& instruction) {
  if (instruction.op == Op::Group) return true;
  if (instruction.op == Op::ControlBarrier) return instruction.literals[0] == literalOf(spv::Scope::Subgroup);
  if (instruction.op != Op::WorkItem) return false;
  const auto builtIn = instruction.literal<spv::BuiltIn>(0);
  return (builtIn >= spv::BuiltIn::SubgroupSize && builtIn <= spv::BuiltIn::SubgroupLocalInvocationId) ||
         (builtIn >= spv::BuiltIn::SubgroupEqMask && builtIn <= spv::BuiltIn::SubgroupLtMask);
}

bool involvesGroups(const Instruction& instruction) {
  if (instruction.op != Op::WorkItem) return hasTrait(instruction.op, trait::Convergent);
  switch (instruction.literal<spv::BuiltIn>(0)) {
    case spv::BuiltIn::WorkDim:
    case spv::BuiltIn::GlobalOffset:
    case spv::BuiltIn::GlobalSize:
    case spv::BuiltIn::GlobalInvocationId:
    case spv::BuiltIn::GlobalLinearId: return false;
    default: return true;
  }
}

void clipRange(const Translation& translation) {
  Function& kernel = *translation.module.kernel();
  Block* body = kernel.entry();
  Block* entry = body->splitOffHead(body->first());
  for (Instruction* instruction : *body) {
    if (instruction->op == Op::Alloca) instruction->moveTo(entry);
  }
  Block* exit = kernel.addBlock();
  Builder(exit).emit(Op::Return, voidType);
  Builder b(entry);
  b.branchIf(WorkItemValues(b, translation).isPastRange(), exit, body);
}

}  // namespace

void lowerWorkItems(Translation& translation) {
  Reflection& reflection = translation.reflection;
  reflection.usesGroups |= translation.hasLocalVariable();
  rewrite(translation.module, [&](Builder& b, Instruction& instruction) -> Value* {
    reflection.usesGroups |= involvesGroups(instruction);
    reflection.usesSubgroups |= involvesSubgroups(instruction);
    if (instruction.op != Op::WorkItem) return nullptr;
    Value* value =
        WorkItemValues(b, translation).get(instruction.literal<spv::BuiltIn>(0), instruction.literals[1]);
    return b.zeroResize(value, instruction.type().bits);
  });
  if (translation.key.clipRange) clipRange(translation);
}

}  // namespace scoria::translator
