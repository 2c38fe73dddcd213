#include "layer/core/range.hpp"

#include <algorithm>
#include <bit>

namespace scoria::core {
namespace {

constexpr uint32_t preferredItems = 256;
/// The most lanes that a GPU runs in step: a smaller group leaves some idle.
constexpr uint32_t leastItems = 64;
/// A range is spread over at least this many groups, if they can still have `leastItems`.
constexpr uint64_t leastGroups = 128;
/// The width of a tile in an image or matrix: whole cache lines, and neighbours in the next axis too.
constexpr uint32_t tileWidth = 32;

uint32_t itemsOf(const GroupSize& group) { return group[0] * group[1] * group[2]; }

uint32_t wantedItems(const Extent& size, const RangeLimits& limits) {
  uint64_t items = 1;
  for (const uint64_t length : size) items *= std::min(length, preferredItems * leastGroups);
  const uint64_t spread =
      std::clamp<uint64_t>(std::bit_floor(items / leastGroups), leastItems, preferredItems);
  return std::min<uint64_t>(spread, limits.groupItems);
}

/// Shares `items` among the axes: a tile first, then whatever is left to the lowest axis that can use it.
/// `fit(length, most)` gives the group's length on an axis.
template <class Fit>
GroupSize shapeGroup(const Extent& size, uint32_t items, const RangeLimits& limits, Fit fit) {
  GroupSize group = {1, 1, 1};
  const auto grow = [&](size_t axis, uint32_t most) {
    if (size[axis] == 1) return;
    const uint32_t room = items / (itemsOf(group) / group[axis]);
    group[axis] = fit(size[axis], std::min({most, room, limits.groupSize[axis]}));
  };
  if (size[1] != 1 || size[2] != 1) {
    grow(0, tileWidth);
    // Rows that are too short to read memory well are worse than no tile.
    if (group[0] < tileWidth / 2) grow(0, items);
    grow(1, items);
    grow(2, items);
  }
  grow(0, items);
  return group;
}

/// Prefers a multiple of `tileWidth`, which fills whole sub-groups.
uint32_t largestDivisor(uint64_t length, uint32_t most) {
  if (length <= most) return length;
  const uint32_t step = length % tileWidth == 0 && most >= tileWidth ? tileWidth : 1;
  uint32_t divisor = most / step * step;
  while (length % divisor != 0) divisor -= step;
  return divisor;
}

uint32_t coveringPowerOfTwo(uint64_t length, uint32_t most) {
  return std::bit_ceil(std::min<uint64_t>(length, std::bit_floor(most)));
}

uint32_t longestWithin(uint64_t length, uint32_t most) { return std::min<uint64_t>(length, most); }

}  // namespace

void chooseGroupSize(Range& range, GroupFreedom freedom, const RangeLimits& limits) {
  if (freedom == GroupFreedom::Unobserved) {
    const uint32_t items = wantedItems(range.size, limits);
    // Powers of two keep the number of pipelines small, whatever sizes the application goes through.
    Extent padded = range.size;
    if (padded[1] == 1 && padded[2] == 1 && padded[0] != 1) padded[0] = std::max<uint64_t>(padded[0], items);
    range.group = shapeGroup(padded, items, limits, coveringPowerOfTwo);
    range.clipped = !range.isUniform();
    return;
  }
  // A kernel that sees its groups may count on a small range being a single one, as other drivers make it.
  const uint32_t most = std::min(preferredItems, limits.groupItems);
  range.group = shapeGroup(range.size, most, limits, largestDivisor);
  if (freedom == GroupFreedom::NonUniform && itemsOf(range.group) < leastItems / 2) {
    range.group = shapeGroup(range.size, most, limits, longestWithin);
  }
}

bool isSimple(const Range& range, const RangeLimits& limits) {
  uint64_t items = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (range.offset[axis] != 0 || range.size[axis] > limits.dispatchItems) return false;
    const uint64_t groups = range.groupCount(axis);
    const uint64_t covered = groups * range.group[axis];
    items *= covered;
    if (groups > limits.groupCount[axis] || items > limits.dispatchItems) return false;
    if (covered != range.size[axis] && !range.clipped) return false;
  }
  return true;
}

DispatchCutter::DispatchCutter(const Range& range, const RangeLimits& limits) : range_(range) {
  uint64_t groupsLeft = std::max<uint64_t>(limits.dispatchItems / itemsOf(range.group), 1);
  for (size_t axis = 0; axis < 3; ++axis) {
    wholeGroups_[axis] = range.clipped ? range.groupCount(axis) : range.size[axis] / range.group[axis];
    step_[axis] =
        std::clamp<uint64_t>(wholeGroups_[axis], 1, std::min<uint64_t>(limits.groupCount[axis], groupsLeft));
    groupsLeft /= step_[axis];
  }
}

double DispatchCutter::estimate() const {
  double count = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint64_t wholeSteps = range_.groupCount(axis) / step_[axis];
    count *= static_cast<double>(wholeSteps);
  }
  return count;
}

bool DispatchCutter::next(Dispatch& dispatch) {
  if (finished_) return false;
  dispatch.firstGroup = position_;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint64_t wholeLeft = wholeGroups_[axis] - position_[axis];
    dispatch.group[axis] = wholeLeft != 0 ? range_.group[axis] : range_.size[axis] % range_.group[axis];
    dispatch.groupCount[axis] = std::clamp<uint64_t>(wholeLeft, 1, step_[axis]);
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    position_[axis] += dispatch.groupCount[axis];
    if (position_[axis] < range_.groupCount(axis)) return true;
    position_[axis] = 0;
  }
  finished_ = true;
  return true;
}

}  // namespace scoria::core
