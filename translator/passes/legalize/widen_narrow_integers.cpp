#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp11>

#include "translator/passes/legalize/integer_emulation.hpp"
#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool readsSigns(const Instruction& it) {
  if (it.op == Op::Glsl) {
    const auto number = it.literal<GLSLstd450>(0);
    return number == GLSLstd450SAbs || number == GLSLstd450SMin || number == GLSLstd450SMax ||
           number == GLSLstd450SClamp;
  }
  return isSignedCompare(it.op) || it.op == Op::SDiv || it.op == Op::ShiftRightArithmetic ||
         it.op == Op::SConvert || it.op == Op::ConvertSToF;
}

bool isSignedExtremeOfGroup(const Instruction& it) {
  return it.op == Op::Group && (it.literal<spv::Op>(0) == spv::Op::OpGroupNonUniformSMin ||
                                it.literal<spv::Op>(0) == spv::Op::OpGroupNonUniformSMax);
}

/// An integer is the low bits of a word whose other bits are zero.
class NarrowIntegers final : public IntegerEmulation {
 public:
  using IntegerEmulation::IntegerEmulation;

 private:
  uint64_t mask() const { return Type::integer(bits()).laneMask(); }
  Value* atTop(Builder& b, const Value* value) const { return b.shiftLeft(wordsOf(value)[0], 32 - bits()); }

  Value* extend(Builder& b, Value* value, bool withSign) const {
    if (!isEmulated(value->type())) return value;
    return withSign ? b.binaryWith(Op::ShiftRightArithmetic, atTop(b, value), 32 - bits())
                    : wordsOf(value)[0];
  }

  Value* compute(Builder& b, const Instruction& it) const {
    const Type type = wordType(it.type());
    std::vector<Value*> operands = it.operands();
    if (isSignedExtremeOfGroup(it)) {  // At the top of a word, the identity of a scan is right too.
      operands[0] = atTop(b, operands[0]);
      return b.shiftRight(b.emitLike(it, type, operands), 32 - bits());
    }
    for (Value*& operand : operands) operand = extend(b, operand, readsSigns(it));
    Value* result = it.op == Op::UConvert   ? b.zeroResize(operands[0], type.bits)
                    : it.op == Op::SConvert ? b.signResize(operands[0], type.bits)
                                            : b.emit(it.op, type, operands, it.literals);
    return isEmulated(it.type()) && it.op != Op::ShiftRightLogical ? b.mask(result, mask()) : result;
  }

  Words lower(Builder& b, Instruction& it) override {
    switch (it.op) {
      case Op::Load:
      case Op::Store: it.literals.push_back(bits()); return onEachWord(b, it);
      case Op::Switch:
        for (uint64_t& literal : it.literals) literal &= mask();
        it.setOperand(0, wordsOf(it.operand(0))[0]);
        return {};
      default: return {compute(b, it)};
    }
  }

  std::vector<Value*> pack(Builder& b, Words words) const override {
    std::vector<Value*> packed;
    for (unsigned lane = 0; lane < words[0]->type().lanes; ++lane) {
      const unsigned shift = lane * bits() % 32;
      Value* placed = b.shiftLeft(b.extract(words[0], lane), shift);
      if (shift == 0) {
        packed.push_back(placed);
      } else {
        packed.back() = b.bitOr(packed.back(), placed);
      }
    }
    return packed;
  }

  Words unpack(Builder& b, std::span<Value* const> packed, unsigned lanes) const override {
    std::vector<Value*> fields(lanes);
    for (unsigned lane = 0; lane < lanes; ++lane)
      fields[lane] = b.mask(b.shiftRight(packed[lane * bits() / 32], lane * bits() % 32), mask());
    return {b.construct(fields)};
  }
};

}  // namespace

void widenNarrowIntegers(Translation& translation) {
  if (!translation.target.has(Feature::Int8)) NarrowIntegers(translation.module, 8).run();
  if (!translation.target.has(Feature::Int16)) NarrowIntegers(translation.module, 16).run();
}

}  // namespace scoria::translator
