#pragma once

#include "translator/ir/module.hpp"

namespace scoria::translator {

/// That of the widest access, four lanes of 64 bits: to know more would gain nothing.
inline constexpr uint64_t largestUsefulAlignment = 32;

/// A power of two that divides each scalar integer and pointer of a module, followed round loops and through
/// calls.
class Alignments {
 public:
  explicit Alignments(const ir::Module& module);

  /// Of a value that was there at the start.
  uint64_t of(const ir::Value* value) const;
  /// Of the address of a load, a store or an atomic.
  uint64_t ofAccess(const ir::Instruction& access) const;

 private:
  uint64_t compute(const ir::Instruction& instruction) const;

  ir::ValueMap<uint8_t> found_;  ///< Zero while nothing speaks against the largest.
};

}  // namespace scoria::translator
