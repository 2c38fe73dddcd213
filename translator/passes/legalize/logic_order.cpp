#include <algorithm>

#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool isLogic(const Instruction& it) {
  return it.op == Op::BitwiseAnd || it.op == Op::BitwiseOr || it.op == Op::BitwiseXor;
}

/// Of the tree of bitwise operations that serve this value alone, up to `limit`.
unsigned depthOf(const Value* value, unsigned limit) {
  const auto* it = value->as<Instruction>();
  if (limit == 0 || it == nullptr || !isLogic(*it) || it->uses().size() != 1) return 0;
  return 1 + std::max(depthOf(it->operand(0), limit - 1), depthOf(it->operand(1), limit - 1));
}

}  // namespace

void orderLogicOperands(Translation& translation) {
  constexpr unsigned deepest = 3;
  forEachInstruction(translation.module, [](Instruction& it) {
    if (isLogic(it) && depthOf(it.operand(0), deepest) < depthOf(it.operand(1), deepest))
      it.setOperands({it.operand(1), it.operand(0)});
  });
}

}  // namespace scoria::translator
