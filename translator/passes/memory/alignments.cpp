#include "translator/passes/memory/alignments.hpp"

#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/pointer_flow.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

uint64_t dividing(uint64_t number) { return alignmentAt(largestUsefulAlignment, number); }

/// Whether the instruction passes operands on unchanged, to the value that receiverOf names.
bool forwards(const Instruction& instruction) {
  return instruction.op == Op::Phi || instruction.op == Op::Select || instruction.op == Op::Call ||
         instruction.op == Op::Return;
}

}  // namespace

Alignments::Alignments(const Module& module) {
  std::vector<Value*> changed;
  const auto limit = [&](Value* value, uint64_t alignment) {
    if (alignment >= of(value)) return;
    found_[value] = static_cast<uint8_t>(alignment);
    changed.push_back(value);
  };
  const auto visitUse = [&](Instruction& user, size_t operand) {
    if (!forwards(user)) return limit(&user, compute(user));
    if (Value* receiver = receiverOf(user, operand)) limit(receiver, of(user.operand(operand)));
  };
  for (ir::Argument* argument : module.kernel()->arguments()) limit(argument, 1);
  forEachInstruction(module, [&](Instruction& instruction) {
    const size_t uses = forwards(instruction) ? instruction.operands().size() : 1;
    for (size_t i = 0; i < uses; ++i) visitUse(instruction, i);
  });
  while (!changed.empty()) {
    const Value* value = changed.back();
    changed.pop_back();
    for (const Use& use : value->uses()) visitUse(*use.user, use.operand);
  }
}

uint64_t Alignments::of(const Value* value) const {
  if (const auto* constant = value->as<Constant>()) return dividing(constant->bits());
  if (const auto* variable = value->as<Variable>()) {
    return dividing(variable->isLibraryTable ? std::min<uint64_t>(variable->alignment, 16)
                                             : variable->alignment);
  }
  return dividing(found_.get(value));
}

uint64_t Alignments::ofAccess(const Instruction& access) const {
  return std::max(of(access.operand(0)), dividing(declaredAlignment(access)));
}

uint64_t Alignments::compute(const Instruction& instruction) const {
  const auto operand = [&](size_t index) { return of(instruction.operand(index)); };
  if (instruction.type().isVector()) return 1;
  switch (instruction.op) {
    case Op::Alloca: return dividing(instruction.literals[1]);
    case Op::Parameter: {
      const bool isBuffer =
          instruction.type().isPointer() && instruction.literal<ParameterKind>(0) == ParameterKind::Argument;
      return isBuffer && !instruction.has(Flag::Unaligned) ? dividing(argumentAlignment) : 1;
    }
    case Op::PtrAdd: return std::min(operand(0), dividing(operand(1) * instruction.literals[0]));
    case Op::IAdd:
    case Op::ISub:
    case Op::BitwiseOr:
    case Op::BitwiseXor: return std::min(operand(0), operand(1));
    case Op::IMul: return dividing(operand(0) * operand(1));
    case Op::BitwiseAnd: return std::max(operand(0), operand(1));
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: {
      const auto* known = instruction.operand(1)->as<Constant>();
      const bool isLeft = instruction.op == Op::ShiftLeftLogical;
      if (known == nullptr) return isLeft ? operand(0) : 1;
      const uint64_t count = known->bits() % instruction.type().bits;
      return isLeft ? dividing(operand(0) << count) : std::max<uint64_t>(operand(0) >> count, 1);
    }
    case Op::UConvert:
    case Op::SConvert: return instruction.has(Flag::Saturate) ? 1 : operand(0);
    case Op::SNegate:
    case Op::CastSpace:
    case Op::PtrToInt:
    case Op::IntToPtr: return operand(0);
    default: return 1;
  }
}

}  // namespace scoria::translator
