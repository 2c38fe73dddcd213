#include <bit>

#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/alignments.hpp"
#include "translator/passes/memory/memory.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr uint64_t widestPiece = 16;
constexpr uint64_t mostUnrolledPieces = 16;
/// A loop would index a private object at run time, which keeps it out of registers.
constexpr uint64_t mostUnrolledPrivatePieces = 64;

class Copy {
 public:
  Copy(Instruction& copy, const Alignments& alignments)
      : copy_(copy),
        b_(&copy),
        toAlignment_(std::max(copy.literals[0], alignments.of(copy.operand(0)))),
        fromAlignment_(std::max(copy.literals[1], alignments.of(copy.operand(1)))),
        sizeAlignment_(alignments.of(copy.operand(2))) {}

  void lower() {
    const uint64_t piece = std::min({toAlignment_, fromAlignment_, widestPiece});
    if (const auto* size = copy_.operand(2)->as<Constant>()) {
      copyKnown(size->bits(), piece);
    } else {
      copyUnknown(copy_.operand(2), piece);
    }
    copy_.erase();
  }

 private:
  bool involvesPrivate() const {
    return copy_.operand(0)->type().space == Space::Private ||
           copy_.operand(1)->type().space == Space::Private;
  }

  void copyKnown(uint64_t size, uint64_t piece) {
    uint64_t at = 0;
    if (size / piece > (involvesPrivate() ? mostUnrolledPrivatePieces : mostUnrolledPieces)) {
      const Type counter = size >> 31 == 0 ? i32 : i64;
      copyPieces(b_.zero(counter), b_.constant(counter, size / piece), piece);
      at = size - size % piece;
    }
    while (at < size) {
      piece = std::min(piece, std::bit_floor(size - at));
      copyPiece(b_.constant(i64, at / piece), piece);
      at += piece;
    }
  }

  /// What is left after the whole pieces goes in the largest unit that is known to divide the size.
  void copyUnknown(Value* size, uint64_t piece) {
    size = b_.zeroResize(size, 64);
    Value* pieces = b_.shiftRight(size, exponentOf(piece));
    copyPieces(b_.zero(i64), pieces, piece);
    if (sizeAlignment_ >= piece) return;
    Value* done = b_.shiftLeft(pieces, exponentOf(piece / sizeAlignment_));
    copyPieces(done, b_.shiftRight(size, exponentOf(sizeAlignment_)), sizeAlignment_);
  }

  void copyPieces(Value* begin, Value* end, uint64_t piece) {
    b_.countedLoop(begin, end, b_.constant(end->type(), 1), [&](Value* index) { copyPiece(index, piece); });
  }

  void copyPiece(Value* index, uint64_t piece) {
    const auto bytes = static_cast<unsigned>(piece);
    const Type type = bytes > 4 ? i32.withLanes(bytes / 4) : Type::integer(8 * bytes);
    Value* value = loadLike(b_, copy_, type, b_.pointerAdd(copy_.operand(1), index, piece), piece);
    storeLike(b_, copy_, b_.pointerAdd(copy_.operand(0), index, piece), value, piece);
  }

  Instruction& copy_;
  Builder b_;
  uint64_t toAlignment_;
  uint64_t fromAlignment_;
  uint64_t sizeAlignment_;
};

}  // namespace

void lowerMemCopies(Translation& translation) {
  std::vector<Instruction*> copies;
  forEachInstruction(translation.module, [&](Instruction& instruction) {
    if (instruction.op == Op::MemCopy) copies.push_back(&instruction);
  });
  if (copies.empty()) return;
  const Alignments alignments(translation.module);
  for (Instruction* copy : copies) Copy(*copy, alignments).lower();
}

}  // namespace scoria::translator
