#pragma once

// The typed values of a case file, as bytes.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace scoria::test {

struct Type {
  enum class Kind : uint8_t { Signed, Unsigned, Float };
  Kind kind = Kind::Signed;
  size_t laneBytes = 4;
  size_t lanes = 1;

  /// A 3-vector takes the room of four lanes.
  size_t size() const { return laneBytes * (lanes == 3 ? 4 : lanes); }
};

/// Without one, values must have the same bits, but that any NaN equals any other.
struct Tolerance {
  double amount = 0;
  bool inUlps = false;
};

/// Parses a name such as `uint` or `half8`. Throws, as does `encode`, on what it does not know.
Type parseType(const std::string& name);

/// `count` elements whose lanes are `words`, repeated as often as needed.
std::vector<uint8_t> encode(const Type& type, size_t count, std::span<const std::string> words);

/// Describes the first lanes that differ; empty when none does.
std::string compare(const Type& type, std::span<const uint8_t> actual, std::span<const uint8_t> expected,
                    const std::optional<Tolerance>& tolerance);

}  // namespace scoria::test
