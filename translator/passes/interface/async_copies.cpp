#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/passes/interface/interface.hpp"

namespace scoria::translator {

using namespace ir;

void lowerAsyncCopies(Translation& translation) {
  rewrite(translation.module, [](Builder& b, Instruction& copy) -> Value* {
    if (copy.op != Op::AsyncCopy) return nullptr;
    const uint64_t elementBytes = copy.literals[0];
    const uint64_t alignment = copy.literals[1];
    const auto groupSize = [&](uint64_t axis) {
      return b.emit(Op::WorkItem, i32, {}, {literalOf(spv::BuiltIn::WorkgroupSize), axis});
    };
    Value* items = groupSize(0);
    for (uint64_t axis : {1U, 2U}) items = b.multiply(items, groupSize(axis));
    Value* first = b.emit(Op::WorkItem, i32, {}, {literalOf(spv::BuiltIn::LocalInvocationIndex), 0});
    Value* stride = b.zeroResize(copy.operand(3), 64);
    // One side is local memory, so 32 bits hold the count.
    b.countedLoop(first, b.zeroResize(copy.operand(2), 32), items, [&](Value* index) {
      const auto elementOf = [&](Value* array) {
        const bool isDense = array->type().space == Space::Local;
        return b.pointerAdd(array, isDense ? index : b.multiply(b.zeroResize(index, 64), stride),
                            elementBytes);
      };
      b.emit(Op::MemCopy, voidType,
             {elementOf(copy.operand(0)), elementOf(copy.operand(1)), b.constant(i64, elementBytes)},
             {alignment, alignment});
    });
    return first;
  });
}

}  // namespace scoria::translator
