#include <utility>

#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

std::optional<Op> oppositeOf(Op op) {
  constexpr std::pair<Op, Op> opposites[] = {{Op::IEqual, Op::INotEqual},
                                             {Op::ULessThan, Op::UGreaterThanEqual},
                                             {Op::UGreaterThan, Op::ULessThanEqual},
                                             {Op::SLessThan, Op::SGreaterThanEqual},
                                             {Op::SGreaterThan, Op::SLessThanEqual}};
  for (const auto& [one, other] : opposites) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return std::nullopt;
}

Value* foldNot(Builder& b, Value* operand) {
  const auto* inner = operand->as<Instruction>();
  if (inner == nullptr) return nullptr;
  if (inner->op == Op::LogicalNot) return inner->operand(0);
  const std::optional<Op> opposite = oppositeOf(inner->op);
  return opposite && inner->uses().size() == 1 ? b.compare(*opposite, inner->operand(0), inner->operand(1))
                                               : nullptr;
}

Value* foldSelect(Builder& b, Instruction& it) {
  Value* condition = it.operand(0);
  Value* whenTrue = it.operand(1);
  Value* whenFalse = it.operand(2);
  if (const std::optional<uint64_t> choice = uniformBits(condition))
    return *choice != 0 ? whenTrue : whenFalse;
  if (whenTrue == whenFalse || whenFalse->isUndefined() || condition->isUndefined()) return whenTrue;
  if (whenTrue->isUndefined()) return whenFalse;
  if (const Instruction* negation = condition->as(Op::LogicalNot))
    return b.select(negation->operand(0), whenFalse, whenTrue);
  if (!it.type().isBool()) return nullptr;
  if (uniformBits(whenFalse) == 0) return b.bitAnd(condition, whenTrue);
  if (uniformBits(whenTrue) == 1) return b.bitOr(condition, whenFalse);
  return uniformBits(whenTrue) == 0 && uniformBits(whenFalse) == 1 ? b.bitNot(condition) : nullptr;
}

Value* foldCompare(Builder& b, Instruction& it, KnownBits& known) {
  Value* x = it.operand(0);
  const Type type = x->type();
  if (x == it.operand(1)) return evaluate(it, {b.zero(type), b.zero(type)});
  const std::optional<uint64_t> c = uniformBits(it.operand(1));
  if (!c || (isSignedCompare(it.op) && !isNonNegative(x, known))) return nullptr;
  const uint64_t maximum = known.maximum(x);
  if ((it.op == Op::IEqual || it.op == Op::INotEqual) && *c <= maximum) return nullptr;
  const Constant* bound = b.constant(type, *c);
  Constant* atLeast = evaluate(it, {b.zero(type), bound});
  return atLeast == evaluate(it, {b.constant(type, maximum), bound}) ? atLeast : nullptr;
}

}  // namespace

Value* foldLogic(Builder& b, Instruction& it, KnownBits& known) {
  if (isIntegerCompare(it.op)) return foldCompare(b, it, known);
  if (it.op == Op::Select) return foldSelect(b, it);
  if (it.op == Op::LogicalNot) return foldNot(b, it.operand(0));
  if (it.op < Op::LogicalAnd || it.op > Op::LogicalNotEqual) return nullptr;
  Value* x = it.operand(0);
  const bool isEquality = it.op == Op::LogicalEqual || it.op == Op::LogicalNotEqual;
  const uint64_t neutral = it.op == Op::LogicalAnd || it.op == Op::LogicalEqual ? 1 : 0;
  if (x == it.operand(1)) return isEquality ? b.constant(it.type(), neutral) : x;
  const std::optional<uint64_t> c = uniformBits(it.operand(1));
  if (!c) return nullptr;
  return *c == neutral ? x : isEquality ? b.bitNot(x) : it.operand(1);
}

}  // namespace scoria::translator
