#include <algorithm>
#include <map>
#include <unordered_set>

#include "translator/ir/builder.hpp"
#include "translator/passes/interface/interface.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool isDivisor(const Use& use) {
  const Op op = use.user->op;
  return use.operand == 1 && (op == Op::UDiv || op == Op::SDiv || op == Op::UMod);
}

/// A phi that adds to itself, or that sum.
bool isCounter(const Value* value) {
  const Instruction* sum = value->as(Op::IAdd);
  const Instruction* phi = (sum != nullptr ? sum->operand(0) : value)->as(Op::Phi);
  return phi != nullptr && std::ranges::any_of(phi->operands(), [&](const Value* incoming) {
           return incoming->as(Op::IAdd) != nullptr && incoming->as(Op::IAdd)->operand(0) == phi;
         });
}

bool isLoopBound(const Use& use) {
  const Instruction& user = *use.user;
  return user.op >= Op::IEqual && user.op <= Op::SGreaterThanEqual &&
         isCounter(user.operand(1 - use.operand));
}

/// Whether the value, or one that is computed from it and other parameters alone, is a divisor or a bound.
bool isWorthKnowing(const Value* value) {
  std::vector<const Value*> pending{value};
  std::unordered_set<const Value*> known{value};
  const auto isKnown = [&](const Value* operand) {
    return known.contains(operand) || operand->as<Constant>() != nullptr ||
           operand->as(Op::Parameter) != nullptr;
  };
  while (!pending.empty()) {
    const Value* next = pending.back();
    pending.pop_back();
    for (const Use& use : next->uses()) {
      if (isDivisor(use) || isLoopBound(use)) return true;
      const bool follows = use.user->isPure() && use.user->type().isInt() &&
                           std::ranges::all_of(use.user->operands(), isKnown);
      if (follows && known.insert(use.user).second) pending.push_back(use.user);
    }
  }
  return false;
}

}  // namespace

void fixArguments(Translation& translation) {
  const std::vector<translator::Argument>& arguments = translation.kernel.arguments;
  std::map<uint32_t, std::vector<Instruction*>> readsOf;
  forEachInstruction(translation.module, [&](Instruction& read) {
    if (read.op != Op::Parameter || read.literal<ParameterKind>(0) != ParameterKind::Argument) return;
    const auto index = read.literal<uint32_t>(1);
    if (arguments.at(index).kind == ArgumentKind::Value && arguments[index].size == 4)
      readsOf[index].push_back(&read);
  });
  uint64_t constant = firstLocalSizeConstant +
                      std::ranges::count(arguments, ArgumentKind::LocalBuffer, &translator::Argument::kind);
  for (const auto& [index, reads] : readsOf) {
    if (std::ranges::none_of(reads, isWorthKnowing)) continue;
    translation.reflection.fixableArguments.push_back(index);
    if (!translation.key.fixedArguments) continue;
    for (Instruction* read : reads)
      read->replaceWith(Builder(read).emit(Op::SpecConstant, i32, {}, {constant}));
    ++constant;
  }
}

}  // namespace scoria::translator
