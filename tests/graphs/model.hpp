#pragma once

// What memory should hold, were the commands run one by one.

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "tests/graphs/schedule.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {

/// A buffer, an image, or host memory.
struct Store {
  std::string name;
  std::vector<uint8_t> expected;
  std::shared_ptr<uint8_t> shared;  ///< The SVM allocation that `buffer` is over, if any.
  Buffer buffer;
  std::vector<uint8_t> owned;  ///< The host's memory, unless that is a mapping.
  uint8_t* host = nullptr;
};

/// Bytes in rows and slices of a store.
struct Box {
  Store* store = nullptr;
  Triple size{};
  size_t offset = 0;
  size_t rowPitch = size[0];
  size_t slicePitch = rowPitch * size[1];

  size_t at(size_t row, size_t slice) const { return offset + row * rowPitch + slice * slicePitch; }
  size_t end() const { return at(size[1] - 1, size[2] - 1) + size[0]; }
  uint8_t* expected(size_t row, size_t slice) const { return &store->expected[at(row, slice)]; }
  /// Null unless the store is SVM.
  uint8_t* shared() const { return store->shared ? store->shared.get() + offset : nullptr; }
  Touch reading() const { return {store, offset, end(), false}; }
  Touch writing() const { return {store, offset, end(), true}; }

  void forEachRow(auto visit) const {
    for (size_t slice = 0; slice < size[2]; ++slice) {
      for (size_t row = 0; row < size[1]; ++row) visit(row, slice);
    }
  }

  void expectCopyOf(const Box& source) const {
    forEachRow([&](size_t row, size_t slice) {
      std::memcpy(expected(row, slice), source.expected(row, slice), size[0]);
    });
  }

  void expectPattern(const uint8_t* pattern, size_t length) const {
    forEachRow([&](size_t row, size_t slice) {
      uint8_t* const first = expected(row, slice);
      std::memcpy(first, pattern, length);
      for (size_t done = length; done < size[0]; done *= 2)
        std::memcpy(first + done, first, std::min(done, size[0] - done));
    });
  }

  /// Throws unless a row is as expected.
  void verify(size_t row, size_t slice, const uint8_t* found) const {
    const uint8_t* const wanted = expected(row, slice);
    if (std::memcmp(wanted, found, size[0]) == 0) return;
    const size_t column = std::mismatch(wanted, wanted + size[0], found).first - wanted;
    throw std::runtime_error("byte " + std::to_string(at(row, slice) + column) + " of " + store->name +
                             " is " + std::to_string(found[column]) + ", not " +
                             std::to_string(wanted[column]));
  }

  std::string text() const {
    using std::to_string;
    std::string result = store->name + "[" + to_string(offset) + " + " + to_string(size[0]);
    if (size[1] * size[2] != 1) {
      result += " x " + to_string(size[1]) + " by " + to_string(rowPitch) + " x " + to_string(size[2]) +
                " by " + to_string(slicePitch);
    }
    return result + "]";
  }
};

inline Box wholeOf(Store& store) { return {&store, {store.expected.size(), 1, 1}}; }

}  // namespace scoria::test
