// The arithmetic that the IR expresses with several operations.

#include <spirv/unified1/OpenCL.std.h>

#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;
using ir::Op;
using ir::Value;
using Kind = ir::Type::Kind;

struct Pair {
  Value* x;
  Value* y;
};

/// The two operands, which are of one type.
Pair operandPair(Context& c, Kind kind) {
  const Pair pair{c.valueAt(2, kind), c.valueAt(3, kind)};
  c.require(pair.x->type() == pair.y->type(), "its operands differ in type");
  return pair;
}

template <class Combine>
Value* reduceLanes(ir::Builder& b, Value* vector, Combine combine) {
  Value* result = b.extract(vector, 0);
  for (unsigned lane = 1; lane < vector->type().lanes; ++lane)
    result = combine(result, b.extract(vector, lane));
  return result;
}

Value* signedModulo(Context& c) {
  ir::Builder& b = c.b;
  const auto [x, y] = operandPair(c, Kind::Int);
  Value* remainder = b.binary(Op::SRem, x, y);
  Value* signsDiffer = b.compareWith(Op::SLessThan, b.bitXor(remainder, y), 0);
  Value* isWrong = b.bitAnd(signsDiffer, b.compareWith(Op::INotEqual, remainder, 0));
  return b.select(isWrong, b.add(remainder, y), remainder);
}

Value* floatDot(Context& c) {
  const auto [x, y] = operandPair(c, Kind::Float);
  Value* sum = nullptr;
  for (unsigned lane = 0; lane < x->type().lanes; ++lane) {
    Value* left = c.b.extract(x, lane);
    Value* product = withFloatFlags(c, c.b.binary(Op::FMul, left, c.b.extract(y, lane)));
    sum = sum == nullptr ? product : withFloatFlags(c, c.b.binary(Op::FAdd, sum, product));
  }
  return sum;
}

Value* vectorTimesScalar(Context& c) {
  Value* vector = c.valueAt(2, Kind::Float);
  Value* scalar = c.valueAt(3);
  c.require(scalar->type() == vector->type().scalar(), "the scalar is of the wrong type");
  return withFloatFlags(c, c.b.binary(Op::FMul, vector, c.b.splat(scalar, vector->type().lanes)));
}

Value* integerDot(Context& c, spv::Op op) {
  ir::Builder& b = c.b;
  const ir::Type type = c.loweredResult();
  c.require(type.isInt() && !type.isVector(), "its result is not a scalar integer");
  const auto widen = [&](Value* value, bool isSigned) {
    if (value->type() == ir::i32) value = b.bitcast(value, ir::i8.withLanes(4));
    return isSigned ? b.signResize(value, type.bits) : b.zeroResize(value, type.bits);
  };
  const auto [x, y] = operandPair(c, Kind::Int);
  const bool isUnsigned = op == OpUDot || op == OpUDotAccSat;
  Value* left = widen(x, !isUnsigned);
  Value* products = b.multiply(left, widen(y, op == OpSDot || op == OpSDotAccSat));
  Value* sum = reduceLanes(b, products, [&](Value* before, Value* lane) { return b.add(before, lane); });
  if (op < OpSDotAccSat) return sum;
  Value* accumulator = c.valueAt(4);
  c.require(accumulator->type() == type, "the accumulator is of the wrong type");
  return b.emit(Op::OpenCL, type, {sum, accumulator},
                {ir::literalOf(isUnsigned ? OpenCLLIB::UAdd_sat : OpenCLLIB::SAdd_sat)});
}

/// On the bits, so that a device which flushes denormals or assumes finite values gives the same answer.
Value* floatClass(Context& c, spv::Op op) {
  ir::Builder& b = c.b;
  Value* value = c.valueAt(2, Kind::Float);
  const ir::Type type = value->type().asInt();
  Value* bits = b.bitcast(value, type);
  if (op == OpSignBitSet) return b.compareWith(Op::SLessThan, bits, 0);
  const uint64_t leastNormal = uint64_t{1} << (type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52);
  const uint64_t infinity = type.laneMask() / 2 + 1 - leastNormal;
  Value* exponent = b.mask(bits, infinity);
  Value* isFinite = b.compareWith(Op::INotEqual, exponent, infinity);
  return op == OpIsFinite ? isFinite : b.bitAnd(isFinite, b.compareWith(Op::INotEqual, exponent, 0));
}

Value* floatOrder(Context& c, spv::Op op) {
  ir::Builder& b = c.b;
  const auto [x, y] = operandPair(c, Kind::Float);
  if (op == OpLessOrGreater) return b.compare(Op::FOrdNotEqual, x, y);
  Value* firstIsNan = b.emit(Op::IsNan, x->type().asBool(), {x});
  Value* unordered = b.bitOr(firstIsNan, b.emit(Op::IsNan, y->type().asBool(), {y}));
  return op == OpUnordered ? unordered : b.bitNot(unordered);
}

/// The count runs from 0 to the full width, where a plain shift would be undefined.
Value* bitField(Context& c, spv::Op op) {
  ir::Builder& b = c.b;
  Value* base = c.valueAt(2, Kind::Int);
  const ir::Type type = base->type();
  const auto spread = [&](size_t index) {
    return b.splat(b.zeroResize(c.scalarIntegerAt(index), type.bits), type.lanes);
  };
  const size_t offsetAt = op == OpBitFieldInsert ? 4 : 3;
  Value* offset = spread(offsetAt);
  Value* count = spread(offsetAt + 1);
  Value* isEmpty = b.compareWith(Op::IEqual, count, 0);
  Value* spare = b.subtract(b.constant(type, type.bits), count);
  if (op != OpBitFieldInsert) {
    Value* atTop = b.binary(Op::ShiftLeftLogical, base, b.subtract(spare, offset));
    const Op shift = op == OpBitFieldSExtract ? Op::ShiftRightArithmetic : Op::ShiftRightLogical;
    return b.select(isEmpty, b.zero(type), b.binary(shift, atTop, spare));
  }
  Value* ones = b.binary(Op::ShiftRightLogical, b.constant(type, ~uint64_t{0}), spare);
  Value* field = b.binary(Op::ShiftLeftLogical, ones, offset);
  Value* inserted = b.binary(Op::ShiftLeftLogical, c.valueAt(3, Kind::Int), offset);
  return b.select(isEmpty, base, b.bitXor(base, b.bitAnd(b.bitXor(base, inserted), field)));
}

/// The low half of a sum, difference or product, and the carry, borrow or high half.
Object extendedArithmetic(Context& c, spv::Op op) {
  ir::Builder& b = c.b;
  const auto [x, y] = operandPair(c, Kind::Int);
  const SourceType& type = c.resultType();
  c.require(type.op == OpTypeStruct && type.count == 2 && type.depth == 1, "its result is not a pair");
  Value* low = b.binary(op == OpIAddCarry ? Op::IAdd : op == OpISubBorrow ? Op::ISub : Op::IMul, x, y);
  Value* high = nullptr;
  if (op == OpUMulExtended || op == OpSMulExtended) {
    high = b.binary(op == OpUMulExtended ? Op::UMulHigh : Op::SMulHigh, x, y);
  } else {
    Value* wraps = op == OpIAddCarry ? b.unsignedLess(low, x) : b.unsignedLess(x, y);
    high = b.select(wraps, b.constant(x->type(), 1), b.zero(x->type()));
  }
  return c.aggregate(type, {{type.members[0].type, low}, {type.members[1].type, high}});
}

}  // namespace

bool readExpansion(Context& c, const Statement& s) {
  switch (s.op) {
    case OpSMod: c.setResult(signedModulo(c)); break;
    case OpDot: c.setResult(floatDot(c)); break;
    case OpVectorTimesScalar: c.setResult(vectorTimesScalar(c)); break;
    case OpAny:
    case OpAll:
      c.setResult(reduceLanes(c.b, c.valueAt(2, Kind::Bool), [&](Value* before, Value* lane) {
        return c.b.binary(s.op == OpAny ? Op::LogicalOr : Op::LogicalAnd, before, lane);
      }));
      break;
    case OpSDot:
    case OpUDot:
    case OpSUDot:
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat: c.setResult(integerDot(c, s.op)); break;
    case OpIsFinite:
    case OpIsNormal:
    case OpSignBitSet: c.setResult(floatClass(c, s.op)); break;
    case OpLessOrGreater:
    case OpOrdered:
    case OpUnordered: c.setResult(floatOrder(c, s.op)); break;
    case OpBitFieldInsert:
    case OpBitFieldSExtract:
    case OpBitFieldUExtract: c.setResult(bitField(c, s.op)); break;
    case OpIAddCarry:
    case OpISubBorrow:
    case OpUMulExtended:
    case OpSMulExtended: c.setResult(extendedArithmetic(c, s.op)); break;
    default: return false;
  }
  return true;
}

}  // namespace scoria::translator::reader
