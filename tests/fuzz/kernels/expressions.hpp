#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace scoria::fuzz {

struct VectorType {
  std::string element;  ///< Unsigned.
  unsigned laneBytes;
  unsigned lanes;
  std::string name() const { return element + std::to_string(lanes); }
  std::string signedName() const { return name().substr(1); }
};

/// Random expressions without side effects or undefined results, over the variables that each function
/// declares.
class Expressions {
 public:
  explicit Expressions(uint32_t seed) : random_(seed) {}

  unsigned below(size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  std::string oneOf(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Replaces each `$x` with a fresh random piece, in order: `$i` an integer of any type, `$c` a condition,
  /// `$u` and
  /// `$U` the same but alike in the whole group, `$k` a constant, `$t` a type, `$a` a variable, `$p`
  /// something to assign to, `$s` a struct, `$m` a writable arena, `$2` to `$9` a number below that.
  std::string expand(const std::string& pattern, unsigned depth = 3);

  std::string vector(const VectorType& type, unsigned depth);
  /// A piece of an arena of 64 bytes, read or written as the type.
  std::string memory(const std::string& type, unsigned bytes, bool writable, unsigned depth);
  VectorType randomVectorType();

  static constexpr unsigned scalarCount = 6;
  std::vector<VectorType> vectors;    ///< The types of v0, v1...
  std::vector<std::string> counters;  ///< Of the enclosing loops.

 private:
  std::string constant();
  std::string place(bool writable, unsigned depth);
  std::string integer(unsigned depth);
  std::string condition(unsigned depth);
  std::string piece(char kind, unsigned depth);

  std::mt19937 random_;
};

}  // namespace scoria::fuzz
