#include <gtest/gtest.h>

#include <vector>

#include "layer/vulkan/clock.hpp"

namespace scoria::vulkan {
namespace {

using Times = std::vector<uint64_t>;

Times converted(TimestampConverter& converter, Times ticks, uint64_t earliest, uint64_t latest) {
  converter.convert(ticks, earliest, latest);
  return ticks;
}

TEST(Timestamps, KeepTheDevicesDurationsAcrossWrapAround) {
  TimestampConverter converter(8, 2.5);
  EXPECT_EQ(converted(converter, {250, 254, 6}, 1000, 2000), (Times{1000, 1010, 1030}));
  EXPECT_EQ(converted(converter, {106, 110}, 1100, 2000), (Times{1280, 1290}));
}

TEST(Timestamps, StayBetweenSubmissionAndCompletion) {
  TimestampConverter converter(64, 1);
  converted(converter, {0, 10}, 1000, 2000);
  EXPECT_EQ(converted(converter, {20, 30}, 5000, 6000), (Times{5000, 5010}));
  EXPECT_EQ(converted(converter, {9000, 9010}, 6000, 7000), (Times{6990, 7000}));
}

}  // namespace
}  // namespace scoria::vulkan
