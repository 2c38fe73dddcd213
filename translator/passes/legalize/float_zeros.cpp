#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "translator/ir/float_bits.hpp"
#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/legalize/opaque.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Whether some lane is plainly a constant with the bits of the float `number`.
bool hasLane(const Value* value, double number) {
  if (const Instruction* built = value->as(Op::Construct))
    return std::ranges::any_of(built->operands(), [&](const Value* lane) { return hasLane(lane, number); });
  const auto* constant = value->as<Constant>();
  return constant != nullptr && value->type().bits >= 16 &&
         std::ranges::count(constant->lanes(), floatToBits(number, value->type().bits)) != 0;
}

/// The same value, of which a driver knows nothing.
Value* hidden(Builder& b, Value* value) {
  Value* groups = opaqueNonZero(b);
  const Type lane = value->type().scalar();
  Value* unknown =
      lane.isFloat() ? b.emit(Op::ConvertSToF, lane, {groups}) : b.zeroResize(b.bitNot(groups), lane.bits);
  return b.select(b.compareWith(Op::IEqual, groups, 0), b.splat(unknown, value->type().lanes), value);
}

/// The driver goes by the bits, so an integer counts too.
bool mayChooseOne(const Instruction& it) {
  const auto isOne = [](const Value* choice) { return hasLane(choice, 1) || hasLane(choice, -1); };
  return (it.op == Op::Select || it.op == Op::Phi) && std::ranges::any_of(it.operands(), isOne);
}

void hideConstantZeros(Instruction& it) {
  const bool choosesOne = mayChooseOne(it);
  const bool hidesBoth = choosesOne || (it.op >= Op::FAdd && it.op <= Op::FDiv) || it.op == Op::Call;
  if (!hidesBoth && (!it.type().isFloat() || it.op == Op::Construct)) return;
  const auto hasZero = [&](const Value* value) {
    if (!value->type().isFloat() && !choosesOne) return false;
    return hasLane(value, -0.0) || (hidesBoth && hasLane(value, 0.0));
  };
  for (size_t i = 0; i < it.operands().size(); ++i) {
    if (!hasZero(it.operand(i))) continue;
    Builder b(it.op == Op::Phi ? it.incomingBlock(i / 2)->terminator() : &it);
    std::vector<Value*> lanes = b.lanes(it.operand(i));
    for (Value*& lane : lanes) lane = hasZero(lane) ? hidden(b, lane) : lane;
    it.setOperand(i, b.construct(lanes));
  }
}

bool isGlsl(const Value* value, GLSLstd450 function) {
  const Instruction* it = value->as(Op::Glsl);
  return it != nullptr && it->literals[0] == function;
}

bool isMagnitudeOfRoot(const Instruction& it) {
  return isGlsl(&it, GLSLstd450FAbs) &&
         (isGlsl(it.operand(0), GLSLstd450Sqrt) || isGlsl(it.operand(0), GLSLstd450InverseSqrt));
}

bool losesNan(const Instruction& it) {
  if (isGlsl(&it, GLSLstd450NMax))
    return std::ranges::any_of(it.operands(),
                               [](const Value* part) { return isGlsl(part, GLSLstd450NMin); }) &&
           std::ranges::any_of(it.operands(), [](const Value* part) { return hasLane(part, 0.0); });
  if (it.op < Op::FOrdLessThan || it.op > Op::FUnordGreaterThanEqual) return false;
  const unsigned side = it.operand(0)->as<Constant>() != nullptr ? 1 : 0;
  const auto* bound = it.operand(1 - side)->as<Constant>();
  if (bound == nullptr) return false;
  if (const Instruction* negation = it.operand(side)->as(Op::FNegate))
    return isGlsl(negation->operand(0), GLSLstd450FAbs);
  const auto isNotPositive = [&](uint64_t bits) {
    return bits == 0 || bits >> (bound->type().bits - 1) != 0;
  };
  return isGlsl(it.operand(side), GLSLstd450FAbs) && std::ranges::any_of(bound->lanes(), isNotPositive);
}

/// That driver sees through `hidden`.
void hideBound(Instruction& it) {
  Builder b(&it);
  const unsigned side = it.operand(0)->as<Constant>() != nullptr ? 0 : 1;
  const Type type = it.operand(side)->type();
  Value* zero = b.emit(Op::ConvertUToF, type, {opaqueZero(b, i32.withLanes(type.lanes))});
  it.setOperand(side, b.binary(Op::FSub, it.operand(side), zero));
}

void hideOperands(Instruction& it) {
  Builder b(&it);
  for (size_t i = 0; i < it.operands().size(); ++i) {
    if (it.operand(i)->as<Constant>() == nullptr) it.setOperand(i, hidden(b, it.operand(i)));
  }
}

}  // namespace

void hideFloatZeros(Translation& translation) {
  forEachInstruction(translation.module, [&](Instruction& it) {
    if (it.has(Flag::Relaxed)) return;
    // Any operand may turn out to be zero, once the driver has unrolled a loop or been given an argument.
    const bool mayBeUndefined = it.op == Op::FDiv && !translation.target.has(Feature::SoundOptimizer);
    if (mayBeUndefined || isMagnitudeOfRoot(it)) hideOperands(it);
    if (losesNan(it)) hideBound(it);
    hideConstantZeros(it);
  });
}

}  // namespace scoria::translator
