#include "translator/ir/builder.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/passes/simplify/simplifier.hpp"

namespace scoria::translator {

using namespace ir;

void Simplifier::removeDeadCode(Function& function) {
  ++sweeps_;
  std::vector<const Instruction*> work;
  const auto keep = [&](const Instruction* instruction) {
    if (instruction == nullptr || lastLiveIn_.get(instruction) == sweeps_) return;
    lastLiveIn_[instruction] = sweeps_;
    work.push_back(instruction);
  };
  forEachInstruction(function, [&](const Instruction& it) {
    if (it.hasEffects() && !isPure(it)) keep(&it);
  });
  while (!work.empty()) {
    const Instruction* user = work.back();
    work.pop_back();
    for (const Value* operand : user->operands()) keep(operand->as<Instruction>());
  }
  forEachInstruction(function, [&](Instruction& it) {
    if (lastLiveIn_.get(&it) != sweeps_) it.erase();
  });
}

void removeUnusedGlobals(Module& module) {
  const std::vector<Function*> reached = calleesFirst(module.kernel());
  std::unordered_set<const Value*> used(reached.begin(), reached.end());
  std::vector<Function*> functions = module.functions();
  std::erase_if(functions, [&](const Function* function) { return used.contains(function); });
  module.erase(functions);

  std::vector<const Variable*> work;
  for (const Variable* variable : module.variables()) {
    if (!variable->uses().empty()) work.push_back(variable);
  }
  while (!work.empty()) {
    const Variable* variable = work.back();
    work.pop_back();
    if (!used.insert(variable).second) continue;
    for (const Variable::Relocation& relocation : variable->relocations) work.push_back(relocation.target);
  }
  std::vector<Variable*> variables = module.variables();
  std::erase_if(variables, [&](const Variable* variable) { return used.contains(variable); });
  module.erase(variables);
}

}  // namespace scoria::translator
