#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <initializer_list>
#include <random>

namespace scoria::test {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  /// Never, for zero.
  bool oneIn(size_t count) { return count != 0 && below(count) == 0; }
  size_t among(std::initializer_list<size_t> values) { return values.begin()[below(values.size())]; }
  auto& in(auto& elements) { return elements[below(elements.size())]; }

  /// From 1 to `limit`, and mostly on or just beside a power of two, as every threshold in the driver is.
  size_t amount(size_t limit) {
    if (oneIn(8)) return limit;
    const size_t bits = std::bit_width(limit);
    const size_t power = size_t{1} << (bits - 1 - below(oneIn(2) ? bits : std::min<size_t>(bits, 3)));
    return std::clamp<size_t>(among({power, power - 1, power + 1, power - std::min<size_t>(power, 4),
                                     power + 4, power + below(power)}),
                              1, limit);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace scoria::test
