// A small switch that only computes values becomes selects. Arms that differ in nothing but constants are
// computed once, on selected constants.

#include <algorithm>

#include "translator/ir/builder.hpp"
#include "translator/passes/simplify/simplifier.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr size_t mostCases = 8;
constexpr size_t longestArm = 4;
/// What every work-item may be made to compute, in instructions.
constexpr size_t mostCost = 12;
constexpr size_t widestJoin = 64;

/// What one case gives for a value.
struct Choice {
  size_t target;  ///< Among the switch's operands.
  Value* value;
};
using Choices = std::vector<Choice>;

/// Whether it is quick, and harmless on operands that it was not meant for.
bool isCheap(const Instruction& it) {
  constexpr Op slow[] = {Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::FDiv, Op::FRem, Op::FMod, Op::Glsl};
  return hasTrait(it.op, trait::Lanewise) && std::ranges::count(slow, it.op) == 0;
}

/// Where the block goes, if only `entrance` leads to it and it does nothing but a little arithmetic.
Block* exitOfArm(const Block& block, const Instruction& entrance) {
  const Instruction* it = block.first();
  for (size_t length = 0; length < longestArm && isCheap(*it); ++length) it = it->next();
  const auto isOwn = [&](const Use& use) { return use.user == &entrance || use.user->op == Op::Phi; };
  return it->op == Op::Branch && std::ranges::all_of(block.uses(), isOwn) ? it->operand(0)->as<Block>()
                                                                          : nullptr;
}

class Flattener {
 public:
  explicit Flattener(Instruction& terminator) : switch_(terminator), head_(*terminator.block()) {}

  bool run() {
    if (!findArms()) return false;
    const std::vector<Instruction*> phis = join_->phis();
    std::vector<std::vector<Choices>> plans;
    size_t cost = 0;
    for (const Instruction* phi : phis) {
      if (phi->type().isPointer() || phi->incomingCount() > widestJoin) return false;
      plans.push_back(groupAlike(*phi));
      for (const Choices& group : plans.back()) cost += 1 + sizeOf(group[0].value);
      if (cost > mostCost) return false;
    }

    for (Block* arm : arms_) {
      while (!arm->first()->isTerminator()) arm->first()->moveTo(&head_, &switch_);
      arm->first()->erase();
    }
    Builder b(&switch_);
    for (size_t i = 0; i < phis.size(); ++i) {
      Value* value = choose(b, plans[i]);
      for (const Block* arm : arms_) phis[i]->removeIncoming(arm);
      phis[i]->removeIncoming(&head_);
      phis[i]->addIncoming(value, &head_);
    }
    switch_.erase();
    Builder(&head_).branch(join_);
    return true;
  }

 private:
  Block* blockAt(size_t target) const { return switch_.operand(target)->as<Block>(); }

  /// Whether every case that can be taken comes to one block, directly or through an arm.
  bool findArms() {
    for (size_t target = 1; target < switch_.operands().size(); ++target) {
      Block* block = blockAt(target);
      if (block->first()->op == Op::Unreachable) continue;
      Block* exit = exitOfArm(*block, switch_);
      if (exit != nullptr && std::ranges::count(arms_, block) == 0) arms_.push_back(block);
      if (exit == nullptr) exit = block;
      if (join_ != nullptr && join_ != exit) return false;
      join_ = exit;
      targets_.push_back(target);
    }
    return join_ != nullptr;
  }

  const Instruction* inArm(const Value* value) const {
    const auto* it = value->as<Instruction>();
    return it != nullptr && std::ranges::count(arms_, it->block()) != 0 ? it : nullptr;
  }

  size_t sizeOf(const Value* value) const {
    const Instruction* it = inArm(value);
    if (it == nullptr) return 0;
    size_t size = 1;
    for (const Value* operand : it->operands()) size += sizeOf(operand);
    return size;
  }

  bool areAlike(const Value* x, const Value* y) const {
    if (x->type() != y->type()) return false;
    if (x == y || (x->as<Constant>() != nullptr && y->as<Constant>() != nullptr)) return true;
    const Instruction* a = inArm(x);
    const Instruction* b = inArm(y);
    return a != nullptr && b != nullptr && a->op == b->op && a->flags == b->flags &&
           a->literals == b->literals &&
           std::ranges::equal(a->operands(), b->operands(),
                              [&](const Value* p, const Value* q) { return areAlike(p, q); });
  }

  /// The default, if it can be taken, is the first of the first group.
  std::vector<Choices> groupAlike(const Instruction& phi) const {
    std::vector<Choices> groups;
    for (const size_t target : targets_) {
      Value* value = phi.incomingFrom(blockAt(target) == join_ ? &head_ : blockAt(target));
      auto group =
          std::ranges::find_if(groups, [&](const Choices& other) { return areAlike(other[0].value, value); });
      if (group == groups.end()) group = groups.emplace(group);
      group->push_back({target, value});
    }
    return groups;
  }

  Value* isTaken(Builder& b, const Choice& choice) const {
    return b.compareWith(Op::IEqual, switch_.operand(0), switch_.literals[choice.target - 2]);
  }

  /// One computation for choices that are alike.
  Value* merge(Builder& b, const Choices& group) const {
    Value* first = group[0].value;
    if (std::ranges::all_of(group, [&](const Choice& choice) { return choice.value == first; })) return first;
    const auto* model = first->as<Instruction>();
    if (model == nullptr) {
      for (size_t i = 1; i < group.size(); ++i) first = b.select(isTaken(b, group[i]), group[i].value, first);
      return first;
    }
    std::vector<Value*> operands;
    for (size_t i = 0; i < model->operands().size(); ++i) {
      Choices inner = group;
      for (Choice& choice : inner) choice.value = choice.value->as<Instruction>()->operand(i);
      operands.push_back(merge(b, inner));
    }
    return b.emitLike(*model, model->type(), operands);
  }

  Value* choose(Builder& b, const std::vector<Choices>& groups) const {
    Value* value = merge(b, groups[0]);
    for (size_t i = 1; i < groups.size(); ++i) {
      Value* condition = isTaken(b, groups[i][0]);
      for (size_t j = 1; j < groups[i].size(); ++j) condition = b.bitOr(condition, isTaken(b, groups[i][j]));
      value = b.select(condition, merge(b, groups[i]), value);
    }
    return value;
  }

  Instruction& switch_;
  Block& head_;
  Block* join_ = nullptr;
  std::vector<Block*> arms_;
  std::vector<size_t> targets_;
};

}  // namespace

bool flattenSwitch(Instruction& terminator) {
  return terminator.op == Op::Switch && terminator.literals.size() <= mostCases &&
         Flattener(terminator).run();
}

}  // namespace scoria::translator
