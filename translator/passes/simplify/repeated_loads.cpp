#include <map>

#include "translator/ir/builder.hpp"
#include "translator/passes/simplify/simplify.hpp"

namespace scoria::translator {

void removeRepeatedLoads(Translation& translation) {
  using namespace ir;
  std::map<std::pair<const Value*, uint32_t>, Instruction*> loaded;
  forEachInstruction(translation.module, [&](Instruction& instruction) {
    if (instruction.hasEffects()) {
      loaded.clear();  // Terminators count, so nothing is carried into another block.
    } else if (instruction.op == Op::Load) {
      const auto [entry, isFirst] =
          loaded.try_emplace({instruction.operand(0), instruction.type().key()}, &instruction);
      if (!isFirst) instruction.replaceWith(entry->second);
    }
  });
}

}  // namespace scoria::translator
