#include "translator/passes/builtins/builtins.hpp"
#include "translator/passes/builtins/conversions.hpp"
#include "translator/passes/builtins/division.hpp"
#include "translator/passes/builtins/groups.hpp"
#include "translator/passes/builtins/library.hpp"

namespace scoria::translator {
namespace {

using namespace builtins;

/// The remainder that takes the divisor's sign.
Value* flooredRemainder(Emitter& e, Value* x, Value* y) {
  Value* remainder = e.invoke(cl::Fmod, {x, y});
  Value* signsDiffer = e.isNegative(e.bitXor(e.bitsOf(remainder), e.bitsOf(y)));
  Value* wraps = e.bitAnd(signsDiffer, e.compareWith(Op::FOrdNotEqual, remainder, 0));
  return e.invoke(cl::Copysign, {e.select(wraps, e.floatAdd(remainder, y), remainder), y});
}

class Lowering {
 public:
  explicit Lowering(Translation& translation)
      : translation_(translation),
        library_(translation, [this](ir::Function& linked) { run(linked, true); }) {}

  void run(ir::Function& function, bool isLibrary) {
    ir::rewrite(function, [&](ir::Builder& b, Instruction& instruction) {
      const bool isRelaxed = instruction.has(Flag::Relaxed) || translation_.options.relaxedMath;
      Emitter e(b, translation_, library_,
                isLibrary   ? Origin::Library
                : isRelaxed ? Origin::RelaxedProgram
                            : Origin::Program);
      return instruction.has(Flag::Native) ? nullptr : lower(e, instruction);
    });
  }

 private:
  Value* lower(Emitter& e, Instruction& instruction) {
    const List<Value*> operands = instruction.operands();
    switch (instruction.op) {
      case Op::OpenCL:
        return e.invoke(instruction.literals[0], instruction.type(), operands,
                        std::span<const uint64_t>(instruction.literals).subspan(1));
      case Op::FDiv: {
        Value* quotient = divide(e, operands[0], operands[1]);
        if (Instruction* division = quotient->as(Op::FDiv)) division->flags |= instruction.flags;
        return quotient;
      }
      case Op::FRem: return e.invoke(cl::Fmod, operands);
      case Op::FMod: return flooredRemainder(e, operands[0], operands[1]);
      case Op::Group: return groups_.lower(e, instruction);
      default: break;
    }
    const bool converts = instruction.op >= Op::UConvert && instruction.op <= Op::SatConvertUToS;
    return converts ? lowerConversion(e, instruction) : nullptr;
  }

  Translation& translation_;
  Library library_;
  Groups groups_;
};

}  // namespace

void lowerBuiltins(Translation& translation) {
  Lowering lowering(translation);
  for (ir::Function* function : std::vector(translation.module.functions())) lowering.run(*function, false);
}

}  // namespace scoria::translator
