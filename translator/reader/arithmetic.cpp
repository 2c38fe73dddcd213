// The instructions that are one IR operation: arithmetic, tests and conversions.

#include <algorithm>

#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum ir::Op;

bool isBetween(ir::Op op, ir::Op first, ir::Op last) { return op >= first && op <= last; }

/// Some producers apply integer operations to booleans.
ir::Op onBooleans(ir::Op op) {
  switch (op) {
    case Not: return LogicalNot;
    case IMul:
    case BitwiseAnd: return LogicalAnd;
    case BitwiseOr: return LogicalOr;
    case IEqual: return LogicalEqual;
    case IAdd:
    case ISub:
    case BitwiseXor:
    case INotEqual: return LogicalNotEqual;
    default: return op;
  }
}

ir::Value* withWidth(Context& c, ir::Value* value, unsigned bits) {
  return value->type().isInt() ? c.b.zeroResize(value, bits) : value;
}

ir::Value* integerArithmetic(Context& c, const Statement& s, ir::Op op) {
  const ir::Type type = c.loweredResult();
  ir::Value* first = c.valueAt(2);
  c.require(type.isInt() || (type.isBool() && first->type().isBool()), "its result is not an integer");
  if (op == BitCount) return withWidth(c, c.b.unary(op, first), type.bits);
  if (type.isBool()) op = onBooleans(op);
  // A shift's count may have any width, and producers mix widths in other operations too.
  first = withWidth(c, first, type.bits);
  ir::Instruction* result = s.size() > 3 ? c.b.emit(op, type, {first, withWidth(c, c.valueAt(3), type.bits)})
                                         : c.b.emit(op, type, {first});
  if (op == IAdd || op == ISub || op == IMul || op == SNegate || op == ShiftLeftLogical) {
    result->set(ir::Flag::NoSignedWrap, c.decoration(s[1], spv::Decoration::NoSignedWrap) != nullptr);
    result->set(ir::Flag::NoUnsignedWrap, c.decoration(s[1], spv::Decoration::NoUnsignedWrap) != nullptr);
  }
  return result;
}

ir::Value* integerTest(Context& c, ir::Op op) {
  const auto operand = [&](size_t index) {
    ir::Value* value = c.valueAt(index);
    return value->type().isPointer() ? c.b.bitcast(value, ir::i64) : value;
  };
  ir::Value* left = operand(2);
  ir::Value* right = operand(3);
  return c.b.compare(left->type().isBool() ? onBooleans(op) : op, left, right);
}

ir::Value* conversion(Context& c, const Statement& s, ir::Op op) {
  const ir::Type type = c.loweredResult();
  ir::Value* source = c.valueAt(2);
  const bool keepsKind = op == UConvert || op == SConvert || op == FConvert;
  if (keepsKind && source->type() == type) return source;
  ir::Instruction* result = c.b.emit(op, type, {source});
  if (type.isInt() && op != SatConvertSToU && op != SatConvertUToS) {
    result->set(ir::Flag::Saturate, c.decoration(s[1], spv::Decoration::SaturatedConversion) != nullptr);
  }
  const Statement* rounding = c.decoration(s[1], spv::Decoration::FPRoundingMode);
  if (rounding != nullptr && (type.isFloat() || source->type().isFloat())) {
    c.require(rounding->as<spv::FPRoundingMode>(2) <= spv::FPRoundingMode::RTN,
              "its rounding mode is unknown");
    result->literals.push_back((*rounding)[2]);
  }
  return result;
}

ir::Instruction* unchanged(Context& c, const Statement& s, ir::Op op) {
  const ir::Type type = c.loweredResult();
  ir::Value* first = c.valueAt(2);
  return s.size() > 3 ? c.b.emit(op, type, {first, c.valueAt(3)}) : c.b.emit(op, type, {first});
}

}  // namespace

ir::Instruction* withFloatFlags(Context& c, ir::Instruction* instruction) {
  const uint32_t id = (*c.current)[1];
  const Statement* mode = c.decoration(id, spv::Decoration::FPFastMathMode);
  const bool isFast =
      mode != nullptr && ((*mode)[2] & static_cast<uint32_t>(spv::FPFastMathModeMask::Fast)) != 0;
  const bool mayFuse = instruction->op == FAdd || instruction->op == FSub || instruction->op == FMul;
  return instruction->set(ir::Flag::Relaxed, c.options.isRelaxed || isFast)
      ->set(ir::Flag::Contract,
            mayFuse && c.options.contracts && c.decoration(id, spv::Decoration::NoContraction) == nullptr);
}

bool readArithmetic(Context& c, const Statement& s) {
  const std::optional<ir::Op> found = ir::opForSpirv(static_cast<uint32_t>(s.op));
  if (!found) return false;
  const ir::Op op = *found;
  if (isBetween(op, IAdd, BitReverse)) {
    c.setResult(integerArithmetic(c, s, op));
  } else if (isBetween(op, FAdd, FNegate)) {
    c.setResult(withFloatFlags(c, unchanged(c, s, op)));
  } else if (isBetween(op, IEqual, SGreaterThanEqual)) {
    c.setResult(integerTest(c, op));
  } else if (isBetween(op, FOrdEqual, LogicalNot)) {
    c.setResult(unchanged(c, s, op));
  } else if (isBetween(op, UConvert, SatConvertUToS)) {
    c.setResult(conversion(c, s, op));
  } else {
    return false;
  }
  return true;
}

}  // namespace scoria::translator::reader
