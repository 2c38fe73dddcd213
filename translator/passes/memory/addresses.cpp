#include <unordered_map>

#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/alignments.hpp"
#include "translator/passes/memory/memory.hpp"
#include "translator/passes/memory/pointer_flow.hpp"
#include "translator/passes/memory/words.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

bool isAddress(Type type) { return type.isPointer() && !isArraySpace(type.space); }

Value* offsetBy(Builder& b, Value* address, uint64_t bytes) {
  return bytes == 0 ? address : b.binaryWith(Op::IAdd, address, bytes);
}

uint64_t appendTable(const Variable& variable, std::vector<uint8_t>& tables) {
  const uint64_t offset = roundUp(tables.size(), std::max<uint64_t>(variable.alignment, 4));
  tables.resize(offset + roundUp(variable.size, 4));
  std::ranges::copy(variable.bytes, tables.begin() + static_cast<ptrdiff_t>(offset));
  return offset;
}

void placeVariable(Translation& translation, Variable& variable) {
  if (variable.uses().empty()) return;
  const bool isTable = variable.isLibraryTable;
  const uint64_t offset = isTable ? appendTable(variable, translation.reflection.tables)
                                  : translation.variableOffsets->at(variable.name);
  std::unordered_map<Function*, Value*> addresses;
  for (const Use& use : std::vector<Use>(variable.uses())) {
    Function* function = use.user->block()->function();
    Value*& address = addresses[function];
    if (address == nullptr) {
      Builder b(function->entry()->first());
      address = offsetBy(
          b, readParameter(b, i64, isTable ? ParameterKind::Tables : ParameterKind::ProgramData), offset);
    }
    use.user->setOperand(use.operand, address);
  }
}

void retypeAsIntegers(Translation& translation) {
  Module& module = translation.module;
  std::vector<Variable*> placed;
  for (Variable* variable : module.variables()) {
    if (!isAddress(variable->type())) continue;
    placeVariable(translation, *variable);
    placed.push_back(variable);
  }
  module.erase(placed);
  const auto retype = [](Value* value) {
    if (isAddress(carriedType(value))) setCarriedType(value, i64);
  };
  for (Function* function : module.functions()) {
    retype(function);
    for (ir::Argument* argument : function->arguments()) retype(argument);
  }
  forEachInstruction(module, [&](Instruction& instruction) {
    retype(&instruction);
    for (size_t i = 0; i < instruction.operands().size(); ++i) {
      if (!isAddress(instruction.operand(i)->type())) continue;
      if (Value* constant = retypeConstant(module, instruction.operand(i), i64))
        instruction.setOperand(i, constant);
    }
  });
}

/// One access through an integer address, as accesses that Vulkan allows.
class BufferAccess {
 public:
  BufferAccess(Builder& builder, const Instruction& access, const Target& target)
      : b_(builder), access_(access), target_(target), type_(accessedType(access)) {}

  Value* lower() {
    if (isAtomic(access_)) {
      const Type word = isNativeFloatAtomic(access_, target_) ? type_ : type_.asInt();
      return emitAtomic(b_, access_, word.bits < 32 ? fieldAt(0) : Field{pointerAt(0), word, nullptr});
    }
    std::vector<Value*> pieces;
    for (unsigned at = 0; at < type_.bytes();) {
      const Type piece = pieceAt(at);
      pieces.push_back(access_.op == Op::Load ? load(at, piece) : store(at, piece));
      at += piece.bytes();
    }
    return access_.op == Op::Load ? joinPieces(b_, pieces, type_) : pieces.back();
  }

 private:
  uint64_t alignment(unsigned at) const { return alignmentAt(access_.literals[0], at); }

  bool canAccess(unsigned laneBytes) const {
    return laneBytes >= 4 || target_.has(laneBytes == 1 ? Feature::Storage8 : Feature::Storage16);
  }

  /// Narrow lanes travel together as words where they can; a lane that is not aligned is cut up.
  Type pieceAt(unsigned at) const {
    const unsigned left = type_.bytes() - at;
    const auto aligned = static_cast<unsigned>(alignment(at));
    // A CPU moves each lane for each work-item by itself, so there the widest lanes are best.
    const unsigned word = target_.has(Feature::CpuLanes) && target_.has(Feature::Int64) ? 8 : 4;
    const unsigned laneBytes = std::min({aligned, std::bit_floor(left), std::max(type_.laneBytes(), word)});
    const Type lane = laneBytes == type_.laneBytes() ? type_.scalar() : Type::integer(8 * laneBytes);
    unsigned lanes = canAccess(laneBytes) ? std::min(left / laneBytes, 4U) : 1;
    if (!target_.has(Feature::ScalarLayout)) lanes = std::min(lanes, aligned / laneBytes);
    return lane.withLanes(lanes);
  }

  Value* pointerTo(Value* address) { return b_.bitcast(address, Type::pointer(Space::Global)); }
  Value* pointerAt(unsigned at) { return pointerTo(offsetBy(b_, access_.operand(0), at)); }

  Field fieldAt(unsigned at) {
    Value* address = offsetBy(b_, access_.operand(0), at);
    return {pointerTo(b_.mask(address, ~uint64_t{3})), i32,
            b_.shiftLeft(b_.mask(b_.zeroResize(address, 32), 3), 3)};
  }

  Value* load(unsigned at, Type piece) {
    if (canAccess(piece.laneBytes())) return loadLike(b_, access_, piece, pointerAt(at), alignment(at));
    const Field field = fieldAt(at);
    // Other work-items may be writing the rest of the word.
    Value* word = access_.has(Flag::ReadOnly)
                      ? loadLike(b_, access_, i32, field.pointer, 4)
                      : b_.emit(Op::AtomicLoad, i32, {field.pointer}, {literalOf(spv::Scope::Device), 0});
    return extractField(b_, field, word, piece);
  }

  Value* store(unsigned at, Type piece) {
    Value* value = takePiece(b_, access_.operand(1), at, piece);
    if (canAccess(piece.laneBytes())) return storeLike(b_, access_, pointerAt(at), value, alignment(at));
    return storeSharedField(b_, fieldAt(at), value, spv::Scope::Device);
  }

  Builder& b_;
  const Instruction& access_;
  const Target& target_;
  Type type_;
};

Value* lowerPointerAdd(Builder& b, const Instruction& sum) {
  const uint64_t stride = sum.literals[0];
  if (const auto* index = sum.operand(1)->as<Constant>()) {
    return offsetBy(b, sum.operand(0), static_cast<uint64_t>(index->signedValue()) * stride);
  }
  Value* index = b.signResize(sum.operand(1), 64);
  return b.add(sum.operand(0), stride == 1 ? index : b.binaryWith(Op::IMul, index, stride));
}

}  // namespace

void lowerAddresses(Translation& translation) {
  const Alignments alignments(translation.module);
  forEachInstruction(translation.module, [&](Instruction& access) {
    if (isAccess(access) && !isAtomic(access) && isAddress(access.operand(0)->type())) {
      access.literals[0] = alignments.ofAccess(access);
    }
  });
  retypeAsIntegers(translation);
  rewrite(translation.module, [&](Builder& b, Instruction& instruction) -> Value* {
    switch (instruction.op) {
      case Op::PtrAdd: return lowerPointerAdd(b, instruction);
      case Op::PtrToInt:
      case Op::IntToPtr:
      case Op::CastSpace: return instruction.operand(0);
      default:
        if (!isAccess(instruction) || instruction.operand(0)->type() != i64) return nullptr;
        // No run of the kernel may get to such an access.
        if (instruction.operand(0)->isUndefined())
          return instruction.type().isVoid() ? instruction.operand(0) : b.zero(instruction.type());
        return BufferAccess(b, instruction, translation.target).lower();
    }
  });
}

}  // namespace scoria::translator
