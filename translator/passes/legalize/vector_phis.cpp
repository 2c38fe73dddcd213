#include "translator/ir/builder.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool isVectorOfWords(Type type) { return type.isVector() && type.bits >= 32; }

/// Does a lanewise operation for each lane by itself.
void splitOperation(Value* value) {
  auto* whole = value->as<Instruction>();
  if (whole == nullptr || !hasTrait(whole->op, trait::Lanewise)) return;
  Builder b(whole);
  std::vector<Value*> lanes;
  for (unsigned lane = 0; lane < whole->type().lanes; ++lane) {
    std::vector<Value*> operands;
    for (Value* operand : whole->operands()) operands.push_back(b.extract(operand, lane));
    lanes.push_back(b.emitLike(*whole, whole->type().scalar(), operands));
  }
  whole->replaceWith(b.construct(lanes));
}

}  // namespace

void splitVectorPhis(Translation& translation) {
  std::vector<std::pair<Instruction*, Instruction*>> replacements;
  forEachInstruction(translation.module, [&](Instruction& phi) {
    if (phi.op != Op::Phi || !isVectorOfWords(phi.type())) return;
    Builder b(phi.block()->firstAfterPhis());
    std::vector<Value*> lanes;
    while (lanes.size() < phi.type().lanes) lanes.push_back(b.phi(phi.type().scalar()));
    replacements.emplace_back(&phi, b.emit(Op::Construct, phi.type(), lanes));
  });
  for (const auto& [phi, whole] : replacements) phi->replaceAllUsesWith(whole);
  for (const auto& [phi, whole] : replacements) {
    for (size_t i = 0; i < phi->incomingCount(); ++i) {
      splitOperation(phi->incomingValue(i));
      Builder b(phi->incomingBlock(i)->terminator());
      for (unsigned lane = 0; lane < phi->type().lanes; ++lane) {
        Value* part = b.extract(phi->incomingValue(i), lane);
        whole->operand(lane)->as<Instruction>()->addIncoming(part, phi->incomingBlock(i));
      }
    }
    phi->erase();
  }
}

}  // namespace scoria::translator
