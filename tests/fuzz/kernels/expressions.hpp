#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::fuzz {

struct VectorType {
  std::string element;  ///< Unsigned.
  unsigned laneBytes;
  unsigned lanes;
  std::string name() const { return element + std::to_string(lanes); }
  std::string signedName() const { return name().substr(1); }
};

/// 64 bytes of memory that only this work-item writes.
struct Arena {
  std::string space;
  std::string name;
  std::string as(const std::string& type) const { return "((" + space + " any_" + type + "*)" + name + ")"; }
};

using Names = std::set<std::string, std::less<>>;

/// Adds the identifiers and `$x` pieces of the text.
void addNames(std::string_view text, Names& names);

/// Random expressions without side effects or undefined results, over the variables that each function
/// declares.
class Expressions {
 public:
  explicit Expressions(uint32_t seed) : random_(seed) {}

  unsigned below(size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  /// A choice that mentions nothing that is omitted.
  std::string oneOf(std::initializer_list<const char*> choices);
  bool has(std::string_view name) const { return !omitted.contains(name); }

  /// Replaces each `$x` with a fresh random piece, in order: `$i` an integer of any type, `$c` a condition,
  /// `$u` and `$U` the same but alike in the whole group, `$k` a constant, `$t` a type, `$a` a variable, `$p`
  /// something to assign to, `$s` a struct, `$m` a writable arena, `$2` to `$9` a number below that.
  std::string expand(const std::string& pattern, unsigned depth = 3);

  std::string vector(const VectorType& type, unsigned depth);
  /// One that may be indexed at run time.
  Arena arena(bool writable);
  /// A piece of an arena, read or written as the type.
  std::string memory(const std::string& type, unsigned bytes, bool writable, unsigned depth);
  VectorType randomVectorType();

  Names omitted;  ///< What this kernel does without.
  unsigned scalarCount = 0;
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
