#include "translator/passes/simplify/ssa_builder.hpp"

#include <utility>

#include "translator/ir/budget.hpp"
#include "translator/ir/builder.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

auto graphOf(const Dominators& dominators) {
  const std::vector<Block*>& order = dominators.order();
  std::vector<SsaVariables<Value>::Edges> graph(order.size());
  for (uint32_t i = 0; i < order.size(); ++i) {
    for (Block* successor : order[i]->successors())
      graph[dominators.indexOf(successor)].predecessors.push_back(i);
    if (i > 0) graph[i].parent = dominators.indexOf(dominators.parent(order[i]));
  }
  return graph;
}

}  // namespace

SsaBuilder::SsaBuilder(Module& module, Dominators dominators)
    : SsaVariables(graphOf(dominators), Budget::spend), module_(module), dominators_(std::move(dominators)) {}

void SsaBuilder::startVariable(Type type) {
  type_ = type;
  start(0);
}

void SsaBuilder::startVariable(const Block* scope, Value* initial) {
  type_ = initial->type();
  start(dominators_.indexOf(scope));
  define(scope, initial);
}

void SsaBuilder::define(const Block* block, Value* value) { assign(dominators_.indexOf(block), value); }

Value* SsaBuilder::atStart(const Block* block) { return valueAtStart(dominators_.indexOf(block)); }

Value* SsaBuilder::atEnd(const Block* block) { return valueAtEnd(dominators_.indexOf(block)); }

Value* SsaBuilder::addPhi(uint32_t block) { return Builder(dominators_.order()[block]).phi(type_); }

void SsaBuilder::addIncoming(Value* phi, Value* value, uint32_t from) {
  phi->as<Instruction>()->addIncoming(value, dominators_.order()[from]);
}

Value* soleIncoming(const Instruction& phi) {
  Value* sole = nullptr;
  bool skipsUndefined = false;
  for (size_t i = 0; i < phi.incomingCount(); ++i) {
    Value* value = phi.incomingValue(i);
    skipsUndefined |= value->isUndefined();
    if (value == &phi || value == sole || value->isUndefined()) continue;
    if (sole != nullptr) return nullptr;
    sole = value;
  }
  const Function& function = *phi.block()->function();
  if (sole == nullptr) return function.module().undefined(phi.type());
  // An undefined input may stand for the other value only if that is available on its path too.
  const auto* computed = sole->as<Instruction>();
  return !skipsUndefined || computed == nullptr || computed->block() == function.entry() ? sole : nullptr;
}

void removeTrivialPhis(Function& function) {
  std::vector<Instruction*> work;
  for (Block* block : function.blocks()) {
    for (Instruction* phi : block->phis()) work.push_back(phi);
  }
  while (!work.empty()) {
    Instruction* phi = work.back();
    work.pop_back();
    Value* sole = phi->block() != nullptr ? soleIncoming(*phi) : nullptr;
    if (sole == nullptr) continue;
    for (const Use& use : phi->uses()) {
      if (use.user->op == Op::Phi) work.push_back(use.user);
    }
    phi->replaceWith(sole);
  }
}

}  // namespace scoria::translator
