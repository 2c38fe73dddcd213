#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {

void flushDenormalConstants(Translation& translation) {
  using namespace ir;
  if (!translation.options.denormalsAreZero) return;
  forEachInstruction(translation.module, [&](Instruction& arithmetic) {
    if (arithmetic.op < Op::FAdd || arithmetic.op > Op::FDiv || arithmetic.type().scalar() != f32) return;
    for (size_t i = 0; i < arithmetic.operands().size(); ++i) {
      const auto* constant = arithmetic.operand(i)->as<Constant>();
      if (constant == nullptr) continue;
      std::vector<uint64_t> lanes = constant->lanes();
      for (uint64_t& bits : lanes) {
        if ((bits & 0x7f800000) == 0) bits &= 0x80000000;
      }
      arithmetic.setOperand(i, translation.module.constantLanes(constant->type(), lanes));
    }
  });
}

}  // namespace scoria::translator
