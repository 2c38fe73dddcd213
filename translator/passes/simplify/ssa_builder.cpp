#include "translator/passes/simplify/ssa_builder.hpp"

#include <algorithm>

#include "translator/ir/builder.hpp"

namespace scoria::translator {

using namespace ir;

SsaBuilder::SsaBuilder(const Function& function)
    : module_(function.module()), dominators_(function), nodes_(dominators_.order().size()) {
  const std::vector<Block*>& order = dominators_.order();
  const auto count = static_cast<uint32_t>(order.size());
  for (uint32_t i = 0; i < count; ++i) {
    for (Block* successor : order[i]->successors()) {
      nodes_[dominators_.indexOf(successor)].predecessors.push_back(i);
    }
    if (i > 0) nodes_[i].parent = dominators_.indexOf(dominators_.parent(order[i]));
  }
  for (uint32_t i = count; i-- > 1;) {
    Node& parent = nodes_[nodes_[i].parent];
    nodes_[i].firstNumber = parent.subtreeSize;
    parent.subtreeSize += nodes_[i].subtreeSize;
  }
  for (uint32_t i = 1; i < count; ++i) {
    nodes_[i].firstNumber += nodes_[nodes_[i].parent].firstNumber;
    for (uint32_t at : nodes_[i].predecessors) {
      for (; at != nodes_[i].parent; at = nodes_[at].parent) {
        if (!nodes_[at].frontier.empty() && nodes_[at].frontier.back() == i) break;
        nodes_[at].frontier.push_back(i);
      }
    }
  }
}

bool SsaBuilder::dominates(uint32_t above, uint32_t below) const {
  return nodes_[below].firstNumber - nodes_[above].firstNumber < nodes_[above].subtreeSize;
}

void SsaBuilder::startVariable(Type type) {
  for (uint32_t block : sites_) nodes_[block].isSite = false;
  sites_.clear();
  areJoinsPlaced_ = false;
  type_ = type;
  scope_ = 0;
}

void SsaBuilder::startVariable(const Block* scope, Value* initial) {
  startVariable(initial->type());
  scope_ = dominators_.indexOf(scope);
  define(scope, initial);
}

SsaBuilder::Node& SsaBuilder::site(uint32_t block) {
  Node& node = nodes_[block];
  if (!node.isSite) {
    sites_.push_back(block);
    node.isSite = true;
    node.isJoin = false;
    node.definition = node.phi = nullptr;
  }
  return node;
}

void SsaBuilder::define(const Block* block, Value* value) {
  site(dominators_.indexOf(block)).definition = value;
}

void SsaBuilder::placeJoins() {
  if (areJoinsPlaced_) return;
  areJoinsPlaced_ = true;
  for (size_t i = 0; i < sites_.size(); ++i) {
    for (uint32_t join : nodes_[sites_[i]].frontier) {
      if (dominates(scope_, join)) site(join).isJoin = true;
    }
  }
  std::sort(sites_.begin(), sites_.end(),
            [&](uint32_t a, uint32_t b) { return nodes_[a].firstNumber < nodes_[b].firstNumber; });
  uint32_t above = none;
  for (uint32_t block : sites_) {
    while (above != none && !dominates(above, block)) above = nodes_[above].siteAbove;
    nodes_[block].siteAbove = above;
    above = block;
  }
}

Value* SsaBuilder::phiOf(uint32_t block) {
  if (nodes_[block].phi == nullptr) {
    nodes_[block].phi = Builder(dominators_.order()[block]).phi(type_);
    emptyPhis_.push_back(block);
  }
  return nodes_[block].phi;
}

Value* SsaBuilder::reachingEnd(uint32_t block) {
  const auto after = std::partition_point(sites_.begin(), sites_.end(), [&](uint32_t candidate) {
    return nodes_[candidate].firstNumber <= nodes_[block].firstNumber;
  });
  uint32_t at = after == sites_.begin() ? none : after[-1];
  while (at != none && !dominates(at, block)) at = nodes_[at].siteAbove;
  if (at == none) return module_.undefined(type_);
  return nodes_[at].definition != nullptr ? nodes_[at].definition : phiOf(at);
}

Value* SsaBuilder::complete(Value* answer) {
  while (!emptyPhis_.empty()) {
    const Node& node = nodes_[emptyPhis_.back()];
    emptyPhis_.pop_back();
    for (uint32_t from : node.predecessors)
      node.phi->addIncoming(reachingEnd(from), dominators_.order()[from]);
  }
  return answer;
}

Value* SsaBuilder::atStart(const Block* block) {
  const uint32_t index = dominators_.indexOf(block);
  if (index == 0) return module_.undefined(type_);
  placeJoins();
  const Node& node = nodes_[index];
  return complete(node.isSite && node.isJoin ? phiOf(index) : reachingEnd(node.parent));
}

Value* SsaBuilder::atEnd(const Block* block) {
  placeJoins();
  return complete(reachingEnd(dominators_.indexOf(block)));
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
