#pragma once

// A fuzz target takes any bytes. It has found a fault if it crashes or lets an exception out.

#include <cstddef>
#include <cstdint>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace scoria::fuzz {

inline void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

}  // namespace scoria::fuzz
