#include "translator/passes/memory/offset.hpp"

#include "translator/passes/memory/access.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// Terms are summed in 32 bits, so one must not grow past that by losing a constant.
constexpr int64_t largestPeeledConstant = 1 << 24;

uint64_t extended(const Constant& constant, bool isSigned) {
  return isSigned ? static_cast<uint64_t>(constant.signedValue()) : constant.bits();
}

/// Moves one extension or constant operation from the term's value into its stride or into `bytes`.
bool peel(Offset::Term& term, uint64_t& bytes, const Alignments& alignments) {
  const auto* outer = term.value->as<Instruction>();
  if (outer == nullptr || outer->operands().empty()) return false;
  Value* inner = outer->operand(0);
  const bool isWide = outer->type().bits == 64;
  if (outer->op == Op::UConvert || outer->op == Op::SConvert) {
    const bool isSigned = outer->op == Op::SConvert;
    if (inner->type().bits > outer->type().bits || (isSigned && !term.isSigned && !isWide)) return false;
    term.value = inner;
    term.isSigned = isSigned;
    return true;
  }
  const auto* constant = outer->operands().size() == 2 ? outer->operand(1)->as<Constant>() : nullptr;
  if (constant == nullptr) return false;
  const uint64_t number = extended(*constant, term.isSigned);
  if (number + largestPeeledConstant > 2 * largestPeeledConstant) return false;
  const bool isExact = isWide || outer->has(term.isSigned ? Flag::NoSignedWrap : Flag::NoUnsignedWrap);
  if ((outer->op == Op::IAdd && isExact) || (outer->op == Op::BitwiseOr && number < alignments.of(inner))) {
    bytes += number * term.stride;
  } else if (outer->op == Op::IMul && isExact) {
    term.stride *= number;
  } else if (outer->op == Op::ShiftLeftLogical && isExact && number < 24) {
    term.stride <<= number;
  } else {
    return false;
  }
  term.value = inner;
  return true;
}

Value* termInUnits(Builder& b, const Offset::Term& term, uint64_t unit) {
  const uint64_t fromStride = alignmentAt(unit, term.stride);
  Value* value = term.value;
  if (fromStride < unit) {
    value = b.binaryWith(term.isSigned ? Op::ShiftRightArithmetic : Op::ShiftRightLogical, value,
                         exponentOf(unit / fromStride));
  }
  value = term.isSigned && value->type().bits < 32 ? b.signResize(value, 32) : b.zeroResize(value, 32);
  return term.stride == fromStride ? value : b.binaryWith(Op::IMul, value, term.stride / fromStride);
}

}  // namespace

void Offset::add(Value* index, uint64_t stride, const Alignments& alignments) {
  constexpr int mostSteps = 8;
  Term term{index, true, stride, 1};
  int steps = 0;
  while (steps < mostSteps && peel(term, bytes, alignments)) ++steps;
  if (const auto* constant = term.value->as<Constant>()) {
    bytes += extended(*constant, term.isSigned) * term.stride;
  } else {
    term.alignment = alignmentAt(largestUsefulAlignment, term.stride * alignments.of(term.value));
    terms.push_back(term);
  }
}

uint64_t Offset::termAlignment() const {
  uint64_t alignment = largestUsefulAlignment;
  for (const Term& term : terms) alignment = std::min(alignment, term.alignment);
  return alignment;
}

Value* Offset::inUnits(Builder& b, uint64_t unit) const {
  Value* sum = nullptr;
  for (const Term& term : terms) {
    Value* part = termInUnits(b, term, unit);
    sum = sum != nullptr ? b.add(sum, part) : part;
  }
  // The constant comes last, where a driver folds it into the access.
  Constant* constant = b.constant(i32, bytes / unit);
  return sum == nullptr ? constant : constant->isAll(0) ? sum : b.add(sum, constant);
}

Position::Position(Builder& builder, const Offset& offset, uint64_t elementBytes) : b_(builder) {
  Offset whole{{}, offset.bytes & ~(elementBytes - 1)};
  Offset rest{{}, offset.bytes & (elementBytes - 1)};
  for (const Offset::Term& term : offset.terms)
    (term.alignment >= elementBytes ? whole : rest).terms.push_back(term);
  unit_ = alignmentAt(rest.termAlignment(), rest.bytes);
  rest_ = rest.inUnits(b_, unit_);
  if (!rest.terms.empty()) whole.terms.push_back({rest_, true, unit_, elementBytes});
  element_ = whole.inUnits(b_, elementBytes);
}

Value* Position::within(uint64_t large, uint64_t small) const {
  if (unit_ >= large) return b_.zero(i32);
  if (const auto* known = rest_->as<Constant>())
    return b_.constant(i32, known->bits() * unit_ % large / small);
  Value* units = b_.mask(rest_, large / unit_ - 1);
  return unit_ >= small ? b_.shiftLeft(units, exponentOf(unit_ / small))
                        : b_.shiftRight(units, exponentOf(small / unit_));
}

}  // namespace scoria::translator
