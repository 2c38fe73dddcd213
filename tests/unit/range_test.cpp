#include "layer/core/range.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>
#include <vector>

#include "layer/core/regroup.hpp"

namespace scoria::core {
namespace {

constexpr RangeLimits desktop{{1024, 1024, 64}, 1024, {0x7fffffff, 65535, 65535}};
constexpr RangeLimits least{{128, 128, 64}, 128, {65535, 65535, 65535}};

std::vector<Dispatch> cut(const Range& range, const RangeLimits& limits) {
  std::vector<Dispatch> dispatches;
  DispatchCutter cutter(range, limits);
  for (Dispatch dispatch; cutter.next(dispatch);) dispatches.push_back(dispatch);
  return dispatches;
}

Range chosen(Extent size, GroupFreedom freedom, const RangeLimits& limits = desktop) {
  Range range{.dimensions = 3, .size = size};
  chooseGroupSize(range, freedom, limits);
  return range;
}

/// How often each work-item of the range runs.
std::map<Extent, int> visits(const Range& range, const std::vector<Dispatch>& dispatches) {
  std::map<Extent, int> counts;
  for (const Dispatch& dispatch : dispatches) {
    Extent first;
    Extent end;
    for (size_t axis = 0; axis < 3; ++axis) {
      first[axis] = dispatch.firstGroup[axis] * range.group[axis];
      end[axis] = first[axis] + dispatch.group[axis] * dispatch.groupCount[axis];
      if (range.clipped) end[axis] = std::min(end[axis], range.size[axis]);
      EXPECT_LE(end[axis], range.size[axis]);
    }
    for (uint64_t z = first[2]; z < end[2]; ++z) {
      for (uint64_t y = first[1]; y < end[1]; ++y) {
        for (uint64_t x = first[0]; x < end[0]; ++x) ++counts[{x, y, z}];
      }
    }
  }
  return counts;
}

TEST(Range, DispatchesRunEachWorkItemOnceWithinTheLimits) {
  std::mt19937 random(1);
  const auto upTo = [&](uint32_t most) -> uint32_t { return random() % most + 1; };
  for (int round = 0; round < 500; ++round) {
    const Range range{.size = {upTo(20), upTo(9), upTo(5)},
                      .group = {upTo(6), upTo(4), upTo(3)},
                      .clipped = round % 3 == 0};
    const RangeLimits limits{{8, 8, 8}, 72, {upTo(8), upTo(8), upTo(8)}, 72 * upTo(20)};
    const std::vector<Dispatch> dispatches = cut(range, limits);
    for (const Dispatch& dispatch : dispatches) {
      uint64_t items = 1;
      for (size_t axis = 0; axis < 3; ++axis) {
        ASSERT_LE(dispatch.groupCount[axis], limits.groupCount[axis]);
        items *= dispatch.groupCount[axis] * dispatch.group[axis];
      }
      ASSERT_LE(items, limits.dispatchItems);
    }
    const std::map<Extent, int> counts = visits(range, dispatches);
    ASSERT_EQ(counts.size(), range.size[0] * range.size[1] * range.size[2]);
    for (const auto& [item, count] : counts) ASSERT_EQ(count, 1);
    ASSERT_EQ(isSimple(range, limits), dispatches.size() == 1 && dispatches[0].group == range.group);
  }
}

TEST(Range, CoversMoreThan32Bits) {
  const Range range{.size = {(uint64_t{1} << 33) + 5, 1, 1}, .group = {256, 1, 1}};
  uint64_t items = 0;
  for (const Dispatch& dispatch : cut(range, desktop)) {
    EXPECT_EQ(dispatch.firstGroup[0] * 256, items);
    items += uint64_t{dispatch.groupCount[0]} * dispatch.group[0];
  }
  EXPECT_EQ(items, range.size[0]);
  EXPECT_FALSE(isSimple(range, desktop));
}

TEST(Range, AnOffsetOrAHugeSizeIsNotSimple) {
  EXPECT_TRUE(isSimple({.size = {1024, 1024, 1}, .group = {32, 8, 1}}, desktop));
  EXPECT_FALSE(isSimple({.offset = {0, 1, 0}, .size = {1024, 1024, 1}, .group = {32, 8, 1}}, desktop));
  EXPECT_FALSE(isSimple({.size = {UINT64_MAX, UINT64_MAX, UINT64_MAX}}, desktop));
}

TEST(Range, ChoosesFullGroups) {
  using enum GroupFreedom;
  EXPECT_EQ(chosen({1 << 20, 1, 1}, Uniform).group, (GroupSize{256, 1, 1}));
  EXPECT_EQ(chosen({1920, 1080, 1}, Uniform).group, (GroupSize{32, 8, 1}));
  EXPECT_EQ(chosen({1000, 1, 1}, Uniform).group, (GroupSize{250, 1, 1}));
  EXPECT_EQ(chosen({1, 1, 4096}, Uniform).group, (GroupSize{1, 1, 64}));
  EXPECT_EQ(chosen({1000003, 1, 1}, Uniform).group, (GroupSize{1, 1, 1}));
  EXPECT_EQ(chosen({1000003, 1, 1}, NonUniform).group, (GroupSize{256, 1, 1}));
  const Range prime = chosen({1000003, 1, 1}, Unobserved);
  EXPECT_EQ(prime.group, (GroupSize{256, 1, 1}));
  EXPECT_TRUE(isSimple(prime, desktop));
}

TEST(Range, AKernelThatCannotSeeItsGroupsNeedsFewPipelines) {
  std::set<GroupSize> groups;
  for (uint64_t size = 2; size < 100000; size += 7)
    groups.insert(chosen({size, 1, 1}, GroupFreedom::Unobserved).group);
  EXPECT_LE(groups.size(), 3U);
}

TEST(Range, ChosenGroupsAreLegal) {
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    Extent size;
    for (uint64_t& length : size) length = (uint64_t{random()} >> random() % 33) + 1;
    const auto freedom = static_cast<GroupFreedom>(round % 3);
    const Range range = chosen(size, freedom, least);
    ASSERT_LE(range.group[0] * range.group[1] * range.group[2], least.groupItems);
    for (size_t axis = 0; axis < 3; ++axis) ASSERT_LE(range.group[axis], least.groupSize[axis]);
    ASSERT_TRUE(range.isUniform() || freedom != GroupFreedom::Uniform);
    ASSERT_EQ(range.clipped, !range.isUniform() && freedom == GroupFreedom::Unobserved);
  }
}

TEST(Range, ALongShaderThatCannotTellHasOneGroupSizeAlongOneAxis) {
  const auto groupOf = [](Range range, size_t words, bool groupsMatter) {
    regroupIfLong(range, words, groupsMatter);
    return std::pair(range.group[0], range.clipped);
  };
  for (const uint32_t given : {1, 32, 1024}) {
    const Range line{.size = {2048, 1, 1}, .group = {given, 1, 1}};
    EXPECT_EQ(groupOf(line, 400'000, false), std::pair(64U, true));
    EXPECT_EQ(groupOf(line, 400'000, true), std::pair(given, false));
    EXPECT_EQ(groupOf(line, 4'000, false), std::pair(given, false));
    EXPECT_EQ(groupOf({.dimensions = 2, .size = {2048, 2, 1}, .group = line.group}, 400'000, false),
              std::pair(given, false));
  }
}

}  // namespace
}  // namespace scoria::core
