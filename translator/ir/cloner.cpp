#include "translator/ir/cloner.hpp"

namespace scoria::ir {

Value* Cloner::copyOf(const Value* original) {
  if (Value* known = copies_.get(original->id())) return known;
  if (!imports_) return const_cast<Value*>(original);
  if (const auto* constant = original->as<Constant>())
    return module_.constantLanes(constant->type(), constant->lanes());
  if (const auto* function = original->as<Function>()) return copies_[original->id()] = declare(*function);
  const auto* variable = original->as<Variable>();
  if (variable == nullptr) return module_.undefined(original->type());

  Variable* copy =
      module_.addVariable(variable->name, variable->type().space, variable->size, variable->alignment);
  copy->linkage = variable->linkage;
  copy->bytes = variable->bytes;
  copy->isLibraryTable = variable->isLibraryTable;
  unfinished_.push_back(variable);
  return copies_[original->id()] = copy;
}

std::vector<Block*> Cloner::cloneBlocks(List<Block*> blocks, Function& into) {
  std::vector<Block*> result;
  std::vector<std::pair<const Instruction*, Instruction*>> pairs;
  for (const Block* block : blocks) {
    Block* copy = result.emplace_back(into.addBlock());
    copy->loopHint = block->loopHint;
    map(block, copy);
    for (const Instruction* instruction : *block) {
      Instruction* twin = module_.create(instruction->op, instruction->type(), {}, instruction->literals);
      twin->flags = instruction->flags;
      twin->location = instruction->location;
      twin->moveTo(copy);
      map(instruction, twin);
      pairs.emplace_back(instruction, twin);
    }
  }
  std::vector<Value*> operands;
  for (const auto& [instruction, twin] : pairs) {
    operands.clear();
    for (const Value* operand : instruction->operands()) operands.push_back(copyOf(operand));
    twin->setOperands(operands);
  }
  return result;
}

Function* Cloner::declare(const Function& function) {
  Function* copy = module_.addFunction(function.name, function.returnType);
  copy->linkage = function.linkage;
  copy->inlining = function.inlining;
  copy->isKernel = function.isKernel;
  for (const Argument* argument : function.arguments()) map(argument, copy->addArgument(argument->type()));
  if (imports_) unfinished_.push_back(&function);
  return copy;
}

Function* Cloner::cloneFunction(const Function& function) {
  if (!imports_) {
    Function* copy = declare(function);
    cloneBlocks(function.blocks(), *copy);
    return copy;
  }
  Function* copy = copyOf(&function)->as<Function>();
  while (!unfinished_.empty()) {
    const Value* original = unfinished_.back();
    unfinished_.pop_back();
    if (const auto* callee = original->as<Function>()) {
      cloneBlocks(callee->blocks(), *copyOf(callee)->as<Function>());
      continue;
    }
    for (const Variable::Relocation& relocation : original->as<Variable>()->relocations) {
      Variable* target = copyOf(relocation.target)->as<Variable>();
      copyOf(original)->as<Variable>()->relocations.push_back({relocation.offset, target});
    }
  }
  return copy;
}

}  // namespace scoria::ir
