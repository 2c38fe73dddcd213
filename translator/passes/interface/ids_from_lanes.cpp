#include <spirv/unified1/spirv.hpp11>

#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using spv::BuiltIn;

Value* groupSize(Builder& b, uint64_t axis) { return b.emit(Op::SpecConstant, i32, {}, {axis}); }

Value* localIndex(Builder& b, const Target& target) {
  Value* first = b.binaryWith(Op::IMul, readInput(b, BuiltIn::SubgroupId), target.subgroupSize);
  return b.add(first, readInput(b, BuiltIn::SubgroupLocalInvocationId));
}

Value* localId(Builder& b, const Target& target, uint64_t axis) {
  Value* position = localIndex(b, target);
  for (uint64_t lower = 0; lower < axis; ++lower)
    position = b.binary(Op::UDiv, position, groupSize(b, lower));
  return b.binary(Op::UMod, position, groupSize(b, axis));
}

}  // namespace

void deriveIdsFromLanes(Translation& translation) {
  const Target& target = translation.target;
  if (!target.has(Feature::CpuLanes)) return;
  rewrite(translation.module, [&](Builder& b, Instruction& input) -> Value* {
    if (input.op != Op::Input) return nullptr;
    const uint64_t axis = input.literals[1];
    switch (input.literal<BuiltIn>(0)) {
      case BuiltIn::LocalInvocationIndex: return localIndex(b, target);
      case BuiltIn::LocalInvocationId: return localId(b, target, axis);
      case BuiltIn::GlobalInvocationId: {
        Value* group = readInput(b, BuiltIn::WorkgroupId, axis);
        Value* first = b.multiply(group, groupSize(b, axis));
        return b.add(first, localId(b, target, axis));
      }
      default: return nullptr;
    }
  });
}

}  // namespace scoria::translator
