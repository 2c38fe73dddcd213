#include <algorithm>

#include "translator/passes/simplify/rules.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// The pointer as a base and a constant number of bytes.
WithConstant splitOffset(Value* pointer) {
  const Instruction* step = pointer->as(Op::PtrAdd);
  const Constant* index = step != nullptr ? step->operand(1)->as<Constant>() : nullptr;
  if (index == nullptr) return {pointer, 0};
  return {step->operand(0), static_cast<uint64_t>(index->signedValue()) * step->literals[0]};
}

Value* foldPointerAdd(Builder& b, Instruction& it) {
  Value* index = it.operand(1);
  const uint64_t stride = it.literals[0];
  if (stride == 0 || index->isUndefined() || uniformBits(index) == 0) return it.operand(0);
  if (index->as<Constant>() != nullptr) {
    const WithConstant inner = splitOffset(it.operand(0));
    if (inner.operand == it.operand(0)) return nullptr;
    return b.pointerOffset(inner.operand, static_cast<int64_t>(inner.bits + splitOffset(&it).bits));
  }
  const std::optional<WithConstant> scaled = index->type() == i64 ? matchScaling(index) : std::nullopt;
  if (!scaled || scaled->bits > INT32_MAX / stride) return nullptr;
  return b.pointerAdd(it.operand(0), scaled->operand, stride * scaled->bits);
}

Value* foldConstantLoad(Builder& b, Instruction& it) {
  const auto [base, offset] = splitOffset(it.operand(0));
  const auto* variable = base->as<Variable>();
  if (variable == nullptr || variable->type().space != Space::Constant || it.has(Flag::Volatile) ||
      !variable->relocations.empty() || offset > variable->size ||
      it.type().bytes() > variable->size - offset) {
    return nullptr;
  }
  const std::span<const uint8_t> bytes = variable->bytes;
  return constantFromBytes(b.module(), it.type(), bytes.subspan(std::min<size_t>(offset, bytes.size())));
}

Value* foldCast(Builder& b, Instruction& it) {
  Value* pointer = it.operand(0);
  if (pointer->type() == it.type()) return pointer;
  if (pointer->isUndefined()) return b.undefined(it.type());
  if (uniformBits(pointer) == 0) return b.zero(it.type());
  const Instruction* inner = pointer->as(Op::CastSpace);
  return inner != nullptr && inner->operand(0)->type() == it.type() ? inner->operand(0) : nullptr;
}

}  // namespace

Value* foldPointers(Builder& b, Instruction& it, KnownBits& /*known*/) {
  switch (it.op) {
    case Op::PtrAdd: return foldPointerAdd(b, it);
    case Op::Load: return foldConstantLoad(b, it);
    case Op::CastSpace: return foldCast(b, it);
    case Op::PtrToInt: {
      if (uniformBits(it.operand(0)) == 0) return b.zero(i64);
      const Instruction* inner = it.operand(0)->as(Op::IntToPtr);
      return inner != nullptr ? inner->operand(0) : nullptr;
    }
    case Op::IntToPtr: {
      const Instruction* inner = it.operand(0)->as(Op::PtrToInt);
      return inner != nullptr && inner->operand(0)->type() == it.type() ? inner->operand(0) : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace scoria::translator
