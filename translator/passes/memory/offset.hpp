#pragma once

// Byte offsets into arrays, kept as sums so that they can be divided by an element's size without arithmetic.

#include <vector>

#include "translator/ir/builder.hpp"
#include "translator/passes/memory/alignments.hpp"

namespace scoria::translator {

struct Offset {
  /// An integer, extended, times a stride.
  struct Term {
    ir::Value* value;
    bool isSigned;
    uint64_t stride;
    uint64_t alignment;  ///< Of the product.
  };
  std::vector<Term> terms;
  uint64_t bytes = 0;  ///< Wraps around when negative.

  /// Adds a sign-extended index times a stride, taking constants out of the index where that is exact.
  void add(ir::Value* index, uint64_t stride, const Alignments& alignments);
  /// Of the part that is not constant.
  uint64_t termAlignment() const;
  /// The offset divided by `unit`, which divides each part of it, as an i32.
  ir::Value* inUnits(ir::Builder& b, uint64_t unit) const;
};

/// Where an offset falls in an array.
class Position {
 public:
  Position(ir::Builder& builder, const Offset& offset, uint64_t elementBytes);

  ir::Value* element() const { return element_; }
  /// How many steps of `small` bytes it lies past a multiple of `large` bytes, which is at most an element.
  ir::Value* within(uint64_t large, uint64_t small) const;

 private:
  ir::Builder& b_;
  ir::Value* element_;
  ir::Value* rest_;  ///< The part of the offset that is not a whole number of elements, in units of unit_.
  uint64_t unit_;
};

}  // namespace scoria::translator
