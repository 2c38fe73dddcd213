#pragma once

#include <cstdint>

namespace scoria::vulkan {

/// Monotonic nanoseconds. Device timestamps are converted to this clock, so it serves as host and device
/// timer.
uint64_t now();

/// When a command ran, by `now()`; known once its batch has retired.
struct Interval {
  uint64_t start = 0;
  uint64_t end = 0;
};

}  // namespace scoria::vulkan
