#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {

void keepWideLoadsTogether(Translation& translation) {
  using namespace ir;
  using Semantics = spv::MemorySemanticsMask;
  if (translation.target.has(Feature::CpuLanes) || translation.hasLocalVariable()) return;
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
