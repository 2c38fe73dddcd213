#include "translator/passes/memory/array_access.hpp"

#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/words.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

Type typeOf(const ArrayAccess& access) { return accessedType(*access.instruction); }

/// The largest unit of which the access covers a whole number.
unsigned grainOf(const ArrayAccess& access) {
  return static_cast<unsigned>(alignmentAt(access.alignment, typeOf(access).bytes()));
}

/// The largest aligned unit that it covers, with the padding of three lanes.
unsigned spanOf(const ArrayAccess& access) {
  return std::min(static_cast<unsigned>(access.alignment), std::bit_ceil(typeOf(access).bytes()));
}

/// The word that shared atomics need, or void if there are none.
Type atomicWord(std::span<const ArrayAccess> accesses, const Target& target) {
  unsigned bits = 0;
  bool needsInteger = false;
  for (const ArrayAccess& access : accesses) {
    const Instruction& instruction = *access.instruction;
    if (isAtomic(instruction)) bits = std::max<unsigned>({bits, 32, typeOf(access).bits});
    needsInteger |= isAtomic(instruction) ? !isNativeFloatAtomic(instruction, target)
                                          : instruction.op == Op::Store && grainOf(access) < 4;
  }
  return bits == 0 ? voidType : needsInteger ? Type::integer(bits) : f32;
}

/// Narrow values live in words beside wider ones, unless a store to a shared word would then need atomics.
unsigned narrowLaneBytes(std::span<const ArrayAccess> accesses, unsigned grain, bool isShared,
                         const Target& target) {
  unsigned bytes = grain;
  if (std::ranges::any_of(accesses, [](const ArrayAccess& access) { return grainOf(access) >= 4; })) {
    bytes = 4;
    for (const ArrayAccess& access : accesses) {
      if (isShared && writesMemory(*access.instruction)) bytes = std::min(bytes, grainOf(access));
    }
  }
  return target.has(bytes == 1 ? Feature::Int8 : Feature::Int16) ? bytes : 4;
}

class Emitter {
 public:
  Emitter(const ArrayAccess& access, Variable& array, const Offset& offset)
      : b_(access.instruction),
        access_(*access.instruction),
        alignment_(access.alignment),
        type_(typeOf(access)),
        array_(array),
        element_(array.element),
        offset_(offset) {}

  Value* emit() {
    if (access_.op == Op::Load) return load();
    if (access_.op == Op::Store) return store(access_.operand(1));
    if (isShared()) return emitAtomic(b_, access_, fieldAt(0, type_));
    Value* old = load();
    if (writesMemory(access_)) store(applyAtomic(b_, access_, old));
    return old;
  }

 private:
  bool isShared() const { return array_.type().space == Space::Local; }

  /// A whole element, a lane of one, or part of a lane.
  Type pieceAt(unsigned at) const {
    const unsigned bytes =
        std::min(static_cast<unsigned>(alignmentAt(alignment_, at)), std::bit_floor(type_.bytes() - at));
    if (bytes >= element_.bytes()) return element_;
    return bytes >= element_.laneBytes() ? element_.scalar() : Type::integer(8 * bytes);
  }

  Field fieldAt(unsigned at, Type piece) {
    const Position position(b_, {offset_.terms, offset_.bytes + at}, element_.bytes());
    std::vector<Value*> operands{&array_, position.element()};
    // Such an access is undefined if it runs, but must not make the shader invalid if it does not.
    if (const auto* index = position.element()->as<Constant>()) {
      const uint64_t limit =
          array_.sizeConstants.empty() ? array_.size / element_.bytes() : uint64_t{1} << 31;
      if (index->bits() >= limit) operands[1] = b_.zero(i32);
    }
    if (element_.isVector() && !piece.isVector()) {
      operands.push_back(position.within(element_.bytes(), element_.laneBytes()));
    }
    Value* shift = isPartial(piece) ? b_.shiftLeft(position.within(element_.laneBytes(), 1), 3) : nullptr;
    return {b_.emit(Op::Element, array_.type(), operands), element_.scalar(), shift};
  }

  bool isPartial(Type piece) const { return piece.bits < element_.bits; }

  Value* loadPiece(unsigned at, Type piece) {
    const Field field = fieldAt(at, piece);
    const Type whole = isPartial(piece) ? field.word : piece;
    Value* value = loadLike(b_, access_, whole, field.pointer, whole.bytes());
    return isPartial(piece) ? extractField(b_, field, value, piece) : value;
  }

  Value* load() {
    if (type_.lanes == 3 && element_.bytes() == 4 * type_.laneBytes() && alignment_ >= element_.bytes()) {
      return takePiece(b_, loadPiece(0, element_), 0, type_);
    }
    std::vector<Value*> pieces;
    for (unsigned at = 0; at < type_.bytes(); at += pieces.back()->type().bytes()) {
      pieces.push_back(loadPiece(at, pieceAt(at)));
    }
    return joinPieces(b_, pieces, type_);
  }

  Value* storePiece(unsigned at, Value* value) {
    const Field field = fieldAt(at, value->type());
    if (isPartial(value->type())) {
      if (isShared()) return storeSharedField(b_, field, value, spv::Scope::Workgroup);
      value =
          insertField(b_, field, loadLike(b_, access_, field.word, field.pointer, field.word.bytes()), value);
    }
    return storeLike(b_, access_, field.pointer, value, value->type().bytes());
  }

  Value* store(Value* value) {
    Value* last = nullptr;
    for (unsigned at = 0; at < type_.bytes(); at += pieceAt(at).bytes()) {
      last = storePiece(at, takePiece(b_, value, at, pieceAt(at)));
    }
    return last;
  }

  Builder b_;
  const Instruction& access_;
  uint64_t alignment_;
  Type type_;
  Variable& array_;
  Type element_;
  const Offset& offset_;
};

}  // namespace

Type chooseElement(std::span<const ArrayAccess> accesses, const Target& target) {
  const bool isShared = accesses.front().isShared;
  if (const Type word = isShared ? atomicWord(accesses, target) : voidType; !word.isVoid()) return word;

  // Of equally fine accesses a float one decides: integer ones are often mere copies.
  const ArrayAccess& finest = *std::ranges::min_element(accesses, {}, [](const ArrayAccess& access) {
    return std::pair(grainOf(access), !typeOf(access).isFloat());
  });
  const unsigned grain = grainOf(finest);
  const bool travelsAsWords = typeOf(finest).scalar() == i64 && !target.has(Feature::Int64);
  const Type model = travelsAsWords ? i32 : typeOf(finest).scalar();
  const unsigned laneBytes =
      grain < 4 ? narrowLaneBytes(accesses, grain, isShared, target) : std::clamp(model.bytes(), 4U, grain);
  // Part of a shared lane is stored by integer atomics.
  const bool keepsModel = model.bytes() == laneBytes && (model != f16 || target.has(Feature::Float16)) &&
                          !(isShared && grain < laneBytes);
  const Type lane = keepsModel ? model : Type::integer(8 * laneBytes);

  uint64_t bytes = laneBytes;
  for (const ArrayAccess& access : accesses)
    bytes = std::max<uint64_t>(bytes, std::min(spanOf(access), 4 * laneBytes));
  if (!isShared) {  // Private vectors gain too little to be worth choosing a lane at run time.
    for (const ArrayAccess& access : accesses)
      bytes = std::min(bytes, std::max(access.alignment, access.termAlignment));
  }
  return lane.withLanes(std::max(static_cast<unsigned>(bytes) / laneBytes, 1U));
}

bool suitsElement(const ArrayAccess& access, Type element, const Target& target) {
  const Type own = chooseElement({&access, 1}, target);
  if (isAtomic(*access.instruction)) return own == element;
  return own.bytes() == element.bytes() ||
         (own.bytes() == element.laneBytes() && access.termAlignment >= element.bytes());
}

Value* emitArrayAccess(const ArrayAccess& access, Variable& array, const Offset& offset) {
  return Emitter(access, array, offset).emit();
}

}  // namespace scoria::translator
