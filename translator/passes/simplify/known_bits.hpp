#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "translator/ir/module.hpp"
#include "translator/reflection.hpp"

namespace scoria::translator {

/// What holds for every lane of an integer whenever it is computed. Answers are worked out on demand and
/// remembered, so make one for each pass; it stays right while values keep their meaning.
class KnownBits {
 public:
  /// The value, read as unsigned, is a multiple of 2^trailingZeros and at most `maximum`.
  struct Facts {
    uint64_t maximum = 0;
    unsigned trailingZeros = 0;
  };

  explicit KnownBits(const KernelInfo& kernel) : groupSize_(kernel.requiredGroupSize) {}

  Facts of(const ir::Value* value);
  /// The type's width for zero.
  unsigned trailingZeros(const ir::Value* value) { return of(value).trailingZeros; }
  uint64_t maximum(const ir::Value* value) { return of(value).maximum; }

 private:
  enum class State : uint8_t { Unseen, Open, Known };
  struct Entry {
    Facts facts;
    State state = State::Unseen;
  };

  /// What is known without further work.
  Facts current(const ir::Value* value) const;
  Facts derive(const ir::Instruction& instruction) const;
  uint64_t largestInput(const ir::Instruction& input) const;
  Facts derivePhi(const ir::Instruction& phi) const;

  std::optional<std::array<uint32_t, 3>> groupSize_;
  ir::ValueMap<Entry> entries_;
};

}  // namespace scoria::translator
