#include "translator/passes/memory/memory.hpp"
#include "translator/passes/memory/offset.hpp"
#include "translator/passes/memory/pointer_flow.hpp"

namespace scoria::translator {

using namespace ir;

void separateConstantOffsets(Translation& translation) {
  struct Parts {
    Value* base = nullptr;
    uint64_t bytes = 0;
  };
  const PointerFlow flow(translation.module);
  const Alignments alignments(translation.module);
  ValueMap<Parts> partsOf;
  std::vector<std::pair<Instruction*, Value*>> replacements;
  for (Value* pointer : flow.pointers()) {
    Instruction* sum = pointer->as(Op::PtrAdd);
    if (sum == nullptr || sum->type().space == Space::Private) continue;
    if (sum->type().space == Space::Local && !translation.target.has(Feature::CpuLanes)) continue;
    Parts parts = partsOf.get(sum->operand(0));
    if (parts.base == nullptr) parts.base = sum->operand(0);
    Offset offset;
    offset.add(sum->operand(1), sum->literals[0], alignments);
    Builder b(sum);
    for (const Offset::Term& term : offset.terms) {
      parts.base =
          b.pointerAdd(parts.base, term.isSigned ? term.value : b.zeroResize(term.value, 64), term.stride);
    }
    parts.bytes += offset.bytes;
    partsOf[sum] = parts;
    replacements.emplace_back(sum, b.pointerOffset(parts.base, static_cast<int64_t>(parts.bytes)));
  }
  for (const auto& [sum, replacement] : replacements) sum->replaceWith(replacement);
}

}  // namespace scoria::translator
