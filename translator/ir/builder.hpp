#pragma once

#include <functional>

#include "translator/ir/module.hpp"

namespace scoria::ir {

/// An enumerator as an instruction's literal.
template <class T>
constexpr uint64_t literalOf(T value) {
  return static_cast<uint64_t>(value);
}

/// Inserts instructions at a position. It folds only what would be invalid or mere plumbing (a conversion to
/// the same type, a lane of a known vector); the rest is left to the simplifier.
class Builder {
 public:
  explicit Builder(Block* atEnd) : block_(atEnd) {}
  /// What it emits has the source location of `before`.
  explicit Builder(Instruction* before)
      : block_(before->block()), position_(before), location_(before->location) {}

  void setLocation(uint32_t location) { location_ = location; }

  Block* block() const { return position_ != nullptr ? position_->block() : block_; }
  Function& function() const { return *block()->function(); }
  Module& module() const { return function().module(); }

  Instruction* emit(Op op, Type type, List<Value*> operands = {}, List<uint64_t> literals = {});
  /// The operation, flags and literals of `model` on other operands.
  Instruction* emitLike(const Instruction& model, Type type, List<Value*> operands);

  /// Constants fill every lane.
  Constant* constant(Type type, uint64_t bits) const { return module().constant(type, bits); }
  Constant* floatConstant(Type type, double value) const;
  Constant* zero(Type type) const { return constant(type, 0); }
  Value* undefined(Type type) const { return module().undefined(type); }

  /// An operation whose result has its first operand's type.
  Instruction* unary(Op op, Value* a) { return emit(op, a->type(), {a}); }
  Instruction* binary(Op op, Value* a, Value* b) { return emit(op, a->type(), {a, b}); }
  Instruction* binaryWith(Op op, Value* a, uint64_t bits) { return binary(op, a, constant(a->type(), bits)); }
  Instruction* compare(Op op, Value* a, Value* b) { return emit(op, a->type().asBool(), {a, b}); }
  Instruction* compareWith(Op op, Value* a, uint64_t bits) {
    return compare(op, a, constant(a->type(), bits));
  }

  Value* add(Value* a, Value* b) { return binary(Op::IAdd, a, b); }
  Value* subtract(Value* a, Value* b) { return binary(Op::ISub, a, b); }
  Value* multiply(Value* a, Value* b) { return binary(Op::IMul, a, b); }
  /// These four take booleans too.
  Value* bitAnd(Value* a, Value* b) {
    return binary(a->type().isBool() ? Op::LogicalAnd : Op::BitwiseAnd, a, b);
  }
  Value* bitOr(Value* a, Value* b) {
    return binary(a->type().isBool() ? Op::LogicalOr : Op::BitwiseOr, a, b);
  }
  Value* bitXor(Value* a, Value* b) {
    return binary(a->type().isBool() ? Op::LogicalNotEqual : Op::BitwiseXor, a, b);
  }
  Value* bitNot(Value* a) { return unary(a->type().isBool() ? Op::LogicalNot : Op::Not, a); }
  Value* mask(Value* a, uint64_t bits) { return binaryWith(Op::BitwiseAnd, a, bits); }
  Value* shiftLeft(Value* a, unsigned count) {
    return count == 0 ? a : binaryWith(Op::ShiftLeftLogical, a, count);
  }
  Value* shiftRight(Value* a, unsigned count) {
    return count == 0 ? a : binaryWith(Op::ShiftRightLogical, a, count);
  }
  Value* equal(Value* a, Value* b) { return compare(Op::IEqual, a, b); }
  Value* notEqual(Value* a, Value* b) { return compare(Op::INotEqual, a, b); }
  Value* signedLess(Value* a, Value* b) { return compare(Op::SLessThan, a, b); }
  Value* unsignedLess(Value* a, Value* b) { return compare(Op::ULessThan, a, b); }
  /// A scalar condition is spread over the lanes.
  Value* select(Value* condition, Value* whenTrue, Value* whenFalse);
  /// A GLSL.std.450 instruction whose result has its first argument's type.
  Instruction* glsl(uint32_t number, List<Value*> arguments);

  /// Extends or truncates each lane of an integer.
  Value* zeroResize(Value* value, unsigned bits);
  Value* signResize(Value* value, unsigned bits);
  /// The same bytes as another type of the same size; either may be a pointer.
  Value* bitcast(Value* value, Type type);
  /// `type.bytes()` bytes of `value`, from byte `offset` on, as `type`.
  Value* extractBytes(Value* value, unsigned offset, Type type);
  /// The bytes of `pieces`, one after another, as `type`; they add up to its size.
  Value* joinBytes(List<Value*> pieces, Type type);

  /// A scalar counts as a vector of one lane in all of these.
  Value* extract(Value* vector, unsigned lane);
  std::vector<Value*> lanes(Value* vector);
  Value* construct(List<Value*> lanes);
  Value* splat(Value* scalar, unsigned lanes);
  Value* slice(Value* vector, unsigned firstLane, unsigned lanes);
  Value* concatenate(List<Value*> vectors);

  /// A private object, placed in the entry block.
  Instruction* allocate(uint64_t bytes, uint64_t alignment);
  Value* pointerAdd(Value* pointer, Value* index, uint64_t stride);
  Value* pointerOffset(Value* pointer, int64_t bytes);
  Instruction* load(Type type, Value* pointer, uint64_t alignment) {
    return emit(Op::Load, type, {pointer}, {alignment});
  }
  Instruction* store(Value* pointer, Value* value, uint64_t alignment) {
    return emit(Op::Store, voidType, {pointer, value}, {alignment});
  }

  Instruction* call(Function* callee, List<Value*> arguments);
  /// An empty phi at the start of the current block.
  Instruction* phi(Type type);
  Instruction* branch(Block* target) { return emit(Op::Branch, voidType, {target}); }
  Instruction* branchIf(Value* condition, Block* whenTrue, Block* whenFalse) {
    return emit(Op::BranchConditional, voidType, {condition, whenTrue, whenFalse});
  }

  // Control flow in the middle of a block (see Block::splitOffHead). The callbacks use this builder, and
  // afterwards it stands behind the construct.
  void ifThen(Value* condition, const std::function<void()>& body);
  /// The value of the arm that ran; null if the arms return null.
  Value* ifElse(Value* condition, const std::function<Value*()>& whenTrue,
                const std::function<Value*()>& whenFalse);
  /// for (i = begin; i < end; i += step), unsigned.
  void countedLoop(Value* begin, Value* end, Value* step, const std::function<void(Value* index)>& body);
  struct Iteration {
    Value* next;
    Value* repeat;
  };
  /// do { state = body(state).next } while (repeat); gives the last state.
  Value* doWhile(Value* initial, const std::function<Iteration(Value* state)>& body);

 private:
  /// Leaves this builder at the end of an unterminated block, and returns the block where code goes on.
  Block* openGap();
  void continueAt(Block* block) {
    block_ = block;
    position_ = block->first() != nullptr ? block->firstAfterPhis() : nullptr;
  }

  Block* block_;
  Instruction* position_ = nullptr;
  uint32_t location_ = 0;
};

/// The alignment of an address `offset` bytes past one that is aligned to `alignment`.
constexpr uint64_t alignmentAt(uint64_t alignment, uint64_t offset) {
  const uint64_t both = alignment | offset;
  return both & (~both + 1);
}

/// Offers `lower` each instruction that is there at the start, definitions before their uses (phis apart),
/// with a builder that stands before it. A result replaces the instruction (for a void one, any value will
/// do); null keeps it. Unreachable blocks are removed first. Returns whether anything was replaced.
using Lowering = std::function<Value*(Builder&, Instruction&)>;
bool rewrite(Function& function, const Lowering& lower);
bool rewrite(Module& module, const Lowering& lower);

/// Visits every instruction; the visitor may erase the one that it is given.
template <class Visit>
void forEachInstruction(const Function& function, Visit visit) {
  for (size_t i = 0; i < function.blocks().size(); ++i) {
    for (Instruction* instruction : *function.blocks()[i]) visit(*instruction);
  }
}
template <class Visit>
void forEachInstruction(const Module& module, Visit visit) {
  for (size_t i = 0; i < module.functions().size(); ++i) forEachInstruction(*module.functions()[i], visit);
}

}  // namespace scoria::ir
