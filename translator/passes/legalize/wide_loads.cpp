#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {

void keepWideLoadsTogether(Translation& translation) {
  using namespace ir;
  using Semantics = spv::MemorySemanticsMask;
  const auto isLocal = [](const Variable* variable) { return variable->type().space == Space::Local; };
  if (translation.target.has(Feature::CpuLanes) ||
      std::ranges::any_of(translation.module.variables(), isLocal))
    return;
  forEachInstruction(translation.module, [](Instruction& load) {
    if (load.op != Op::Load || load.type().bytes() <= 32 || load.operand(0)->type().space != Space::Global)
      return;
    Builder(load.next())
        .emit(Op::MemoryBarrier, voidType, {},
              {literalOf(spv::Scope::Workgroup),
               literalOf(Semantics::AcquireRelease) | literalOf(Semantics::WorkgroupMemory)});
  });
}

}  // namespace scoria::translator
