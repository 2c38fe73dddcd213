#pragma once

#include <cstdint>
#include <span>

namespace scoria::vulkan {

/// Monotonic nanoseconds. Device timestamps are converted to this clock, so it serves as host and device
/// timer.
uint64_t now();

/// When a command ran, by `now()`; known once its batch has retired.
struct Interval {
  uint64_t start = 0;
  uint64_t end = 0;
};

/// Converts a device's timestamps to `now()`. The two clocks keep their last known distance, which is
/// corrected whenever a batch would seem to run before its submission or after its end was seen. So durations
/// are the device's own, causes precede effects, and neither drift nor wrap-around builds up.
class TimestampConverter {
 public:
  TimestampConverter(uint32_t validBits, double nanosecondsPerTick);

  /// Converts, in place, the timestamps of a batch that ran between `earliest` and `latest`.
  void convert(std::span<uint64_t> timestamps, uint64_t earliest, uint64_t latest);

 private:
  uint64_t elapsed(uint64_t from, uint64_t to) const;

  const uint64_t mask_;
  const double nanosecondsPerTick_;
  uint64_t lastTicks_ = 0;
  uint64_t lastTime_ = 0;
};

}  // namespace scoria::vulkan
