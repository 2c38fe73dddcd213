#include <algorithm>

#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Whether a value is one of a few constants, which are then added to `constants`.
bool listChoices(Value* value, std::vector<Value*>& constants, unsigned depth = 2) {
  if (const Instruction* choice = value->as(Op::Select); choice != nullptr && depth != 0)
    return listChoices(choice->operand(1), constants, depth - 1) &&
           listChoices(choice->operand(2), constants, depth - 1);
  if (std::ranges::count(constants, value) == 0) constants.push_back(value);
  return value->as<Constant>() != nullptr;
}

Value* storeToEach(Builder& b, Instruction& it) {
  const Instruction* element = it.op == Op::Store ? it.operand(0)->as(Op::Element) : nullptr;
  if (element == nullptr || element->type().space != Space::Private) return nullptr;
  Value* index = element->operand(1);
  std::vector<Value*> choices;
  if (index->as(Op::Select) == nullptr || !listChoices(index, choices)) return nullptr;
  const Variable& array = *element->operand(0)->as<Variable>();
  Value* store = nullptr;
  for (Value* choice : choices) {
    if (uniformBits(choice) >= array.size / array.element.bytes()) continue;
    Instruction* place = b.emitLike(*element, element->type(), element->operands());
    place->setOperand(1, choice);
    Value* kept = b.load(it.operand(1)->type(), place, it.literals[0]);
    store = b.emitLike(it, voidType, {place, b.select(b.equal(index, choice), it.operand(1), kept)});
  }
  return store;
}

}  // namespace

void storeAtEachChoice(Translation& translation) { rewrite(translation.module, storeToEach); }

}  // namespace scoria::translator
