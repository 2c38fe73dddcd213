#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace scoria {

/// A 128-bit XXH3 hash.
struct Hash {
  uint64_t low = 0;
  uint64_t high = 0;

  std::string hex() const;
  bool operator==(const Hash&) const = default;
};

Hash hashBytes(const void* data, size_t size);

/// Hashes a sequence of fields. Where one ends and the next begins is part of the hash.
class Hasher {
 public:
  Hasher& addBytes(const void* data, size_t size);

  Hasher& add(std::string_view text) { return addBytes(text.data(), text.size()); }

  template <class T>
    requires std::has_unique_object_representations_v<T>
  Hasher& addValue(const T& value) {
    return addBytes(&value, sizeof value);
  }

  template <std::ranges::contiguous_range Range>
    requires std::has_unique_object_representations_v<std::ranges::range_value_t<Range>>
  Hasher& addRange(const Range& range) {
    return addBytes(std::data(range), std::span(range).size_bytes());
  }

  Hash hash() const { return state_; }

 private:
  Hash state_;
};

/// The linker's build id of the file that holds this code: it changes with every change to the driver.
Hash buildId();

}  // namespace scoria
