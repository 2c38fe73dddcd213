#include "layer/vulkan/clock.hpp"

#include <time.h>

#include <algorithm>
#include <cmath>

namespace scoria::vulkan {

uint64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return uint64_t{1'000'000'000} * time.tv_sec + time.tv_nsec;
}

TimestampConverter::TimestampConverter(uint32_t validBits, double nanosecondsPerTick)
    : mask_(validBits >= 64 ? UINT64_MAX : (uint64_t{1} << validBits) - 1),
      nanosecondsPerTick_(nanosecondsPerTick) {}

uint64_t TimestampConverter::elapsed(uint64_t from, uint64_t to) const {
  const uint64_t ticks = (to - from) & mask_;
  const bool backwards = ticks > mask_ / 2;
  return backwards ? 0
                   : static_cast<uint64_t>(std::llround(static_cast<double>(ticks) * nanosecondsPerTick_));
}

void TimestampConverter::convert(std::span<uint64_t> timestamps, uint64_t earliest, uint64_t latest) {
  uint64_t start = lastTime_ == 0 ? earliest : lastTime_ + elapsed(lastTicks_, timestamps.front());
  lastTicks_ = timestamps.front();
  uint64_t duration = 0;
  for (uint64_t& timestamp : timestamps) {
    duration += elapsed(lastTicks_, timestamp);
    lastTicks_ = timestamp;
    timestamp = duration;
  }
  start = std::max({std::min(start, latest - std::min(duration, latest)), earliest, lastTime_});
  for (uint64_t& timestamp : timestamps) timestamp += start;
  lastTime_ = timestamps.back();
}

}  // namespace scoria::vulkan
