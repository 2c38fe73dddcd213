#include "translator/passes/simplify/known_bits.hpp"

#include <spirv/unified1/GLSL.std.450.h>
#include <algorithm>
#include <bit>
#include <spirv/unified1/spirv.hpp11>

namespace scoria::translator {
namespace {

using namespace ir;
using Facts = KnownBits::Facts;

constexpr uint64_t largestGroup = 1 << 16;

Facts either(Facts a, Facts b) {
  return {std::max(a.maximum, b.maximum), std::min(a.trailingZeros, b.trailingZeros)};
}

/// All ones up to the highest bit that is set.
uint64_t smear(uint64_t bits) { return bits == 0 ? 0 : ~uint64_t{0} >> std::countl_zero(bits); }

/// Whether facts about the result follow from facts about the operands.
bool followsOperands(const Instruction& instruction) {
  return instruction.type().isInt() && (instruction.op == Op::Phi || instruction.isPure());
}

/// What `next` adds to `phi` or takes from it, or null.
const Value* stepOf(const Value* next, const Instruction& phi) {
  const auto* change = next->as<Instruction>();
  if (change == nullptr || (change->op != Op::IAdd && change->op != Op::ISub)) return nullptr;
  if (change->operand(0) == &phi) return change->operand(1);
  return change->operand(1) == &phi ? change->operand(0) : nullptr;
}

}  // namespace

Facts KnownBits::current(const Value* value) const {
  if (const auto* constant = value->as<Constant>()) {
    Facts facts{0, value->type().bits};
    for (uint64_t lane : constant->lanes()) {
      facts = either(facts, {lane, static_cast<unsigned>(std::countr_zero(lane))});
    }
    return facts;
  }
  const Entry entry = entries_.get(value);
  return entry.state == State::Known ? entry.facts : Facts{value->type().laneMask(), 0};
}

Facts KnownBits::of(const Value* value) {
  const auto isWanted = [&](const Value* candidate) {
    const auto* instruction = candidate->as<Instruction>();
    return instruction != nullptr && instruction->block() != nullptr && followsOperands(*instruction) &&
           entries_.get(candidate).state == State::Unseen;
  };
  if (!isWanted(value)) return current(value);

  // A value that is still open when a cycle comes back to it counts as unknown.
  std::vector<const Instruction*> stack{value->as<Instruction>()};
  while (!stack.empty()) {
    const Instruction* top = stack.back();
    if (entries_.get(top).state == State::Unseen) {
      entries_[top].state = State::Open;
      for (const Value* operand : top->operands()) {
        const Value* step = top->op == Op::Phi ? stepOf(operand, *top) : nullptr;
        const Value* needed = step != nullptr ? step : operand;
        if (isWanted(needed)) stack.push_back(needed->as<Instruction>());
      }
      continue;
    }
    stack.pop_back();
    if (entries_.get(top).state == State::Known) continue;
    Facts facts = derive(*top);
    facts.maximum = std::min(facts.maximum, top->type().laneMask());
    facts.trailingZeros =
        facts.maximum == 0 ? top->type().bits : std::min<unsigned>(facts.trailingZeros, top->type().bits);
    entries_[top] = {facts, State::Known};
  }
  return current(value);
}

uint64_t KnownBits::largestInput(const Instruction& input) const {
  switch (input.literal<spv::BuiltIn>(0)) {
    case spv::BuiltIn::LocalInvocationId:
      return (groupSize_ ? groupSize_->at(input.literals[1]) : largestGroup) - 1;
    case spv::BuiltIn::LocalInvocationIndex:
    case spv::BuiltIn::SubgroupId:
    case spv::BuiltIn::SubgroupLocalInvocationId: return largestGroup - 1;
    case spv::BuiltIn::GlobalInvocationId:
    case spv::BuiltIn::WorkgroupId:
    case spv::BuiltIn::NumWorkgroups: return INT32_MAX;
    default: return UINT32_MAX;
  }
}

Facts KnownBits::derivePhi(const Instruction& phi) const {
  Facts facts{0, phi.type().bits};
  for (size_t i = 0; i < phi.incomingCount(); ++i) {
    const Value* step = stepOf(phi.incomingValue(i), phi);
    facts = either(facts, step != nullptr ? Facts{UINT64_MAX, current(step).trailingZeros}
                                          : current(phi.incomingValue(i)));
  }
  return facts;
}

Facts KnownBits::derive(const Instruction& it) const {
  constexpr Facts unknown{UINT64_MAX, 0};
  const size_t count = it.operands().size();
  if (it.op == Op::Phi) return derivePhi(it);
  if (it.op == Op::Input) return {largestInput(it), 0};
  if (it.op == Op::SpecConstant && it.literals[0] < 3) return {largestGroup, 0};  // The group size.
  if (count == 0 || it.has(Flag::Saturate)) return unknown;

  const Facts a = current(it.operand(0));
  const Facts b = count > 1 ? current(it.operand(1)) : unknown;
  const unsigned commonZeros = std::min(a.trailingZeros, b.trailingZeros);
  const uint64_t largestPositive = it.operand(0)->type().laneMask() >> 1;
  const Constant* known = count > 1 ? it.operand(1)->as<Constant>() : nullptr;
  const bool isUniform = known != nullptr && known->isAll(known->bits());
  const bool isShiftKnown = isUniform && b.maximum < it.type().bits;
  const auto shift = static_cast<unsigned>(isShiftKnown ? b.maximum : 0);
  const auto product = [](uint64_t x, uint64_t y) {
    uint64_t result = 0;
    return __builtin_mul_overflow(x, y, &result) ? UINT64_MAX : result;
  };

  switch (it.op) {
    case Op::IAdd: return {a.maximum + std::min(b.maximum, ~a.maximum), commonZeros};
    case Op::ISub: return {it.has(Flag::NoUnsignedWrap) ? a.maximum : UINT64_MAX, commonZeros};
    case Op::SNegate: return {UINT64_MAX, a.trailingZeros};
    case Op::IMul: return {product(a.maximum, b.maximum), a.trailingZeros + b.trailingZeros};
    case Op::UDiv: return {isUniform && b.maximum != 0 ? a.maximum / b.maximum : UINT64_MAX, 0};
    case Op::UMod:
      return isUniform && b.maximum != 0 ? Facts{std::min(a.maximum, b.maximum - 1), commonZeros} : unknown;
    case Op::BitwiseAnd: return {std::min(a.maximum, b.maximum), std::max(a.trailingZeros, b.trailingZeros)};
    case Op::BitwiseOr:
    case Op::BitwiseXor: return {smear(a.maximum | b.maximum), commonZeros};
    case Op::ShiftLeftLogical:
      if (b.maximum >= it.type().bits) return {UINT64_MAX, a.trailingZeros};
      return {product(a.maximum, uint64_t{1} << b.maximum), a.trailingZeros + shift};
    case Op::ShiftRightArithmetic:
    case Op::ShiftRightLogical:
      return {
          it.op == Op::ShiftRightLogical || a.maximum <= largestPositive ? a.maximum >> shift : UINT64_MAX,
          isShiftKnown && a.trailingZeros > shift ? a.trailingZeros - shift : 0};
    case Op::BitCount: return {it.type().bits, 0};
    case Op::UConvert:
    case Op::Extract: return a;
    case Op::SConvert: return {a.maximum <= largestPositive ? a.maximum : UINT64_MAX, a.trailingZeros};
    case Op::Select: return either(b, current(it.operand(2)));
    case Op::Construct: {
      Facts facts = a;
      for (const Value* lane : it.operands()) facts = either(facts, current(lane));
      return facts;
    }
    case Op::Glsl:
      if (it.literals[0] == GLSLstd450UMin) return {std::min(a.maximum, b.maximum), commonZeros};
      return it.literals[0] == GLSLstd450UMax ? either(a, b) : unknown;
    default: return unknown;
  }
}

}  // namespace scoria::translator
