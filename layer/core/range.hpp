#pragma once

// The geometry of a launch: the choice of a group size, and the dispatches that cover a range.

#include <array>
#include <cstddef>
#include <cstdint>

namespace scoria::core {

using Extent = std::array<uint64_t, 3>;
using GroupSize = std::array<uint32_t, 3>;

struct RangeLimits {
  GroupSize groupSize;
  uint32_t groupItems;
  std::array<uint32_t, 3> groupCount;  ///< Of one dispatch.
  /// A longer dispatch could not be interrupted before a desktop driver takes the GPU for hung.
  uint64_t dispatchItems = uint64_t{1} << 30;
};

struct Range {
  uint32_t dimensions = 1;
  Extent offset = {0, 0, 0};
  Extent size = {1, 1, 1};
  GroupSize group = {1, 1, 1};
  /// Whether the last group of an axis is whole, and the shader stops its work-items that are past the end.
  bool clipped = false;

  bool isEmpty() const { return size[0] == 0 || size[1] == 0 || size[2] == 0; }
  bool isUniform() const {
    return size[0] % group[0] == 0 && size[1] % group[1] == 0 && size[2] % group[2] == 0;
  }
  /// Most axes have one group, and need no division.
  uint64_t groupCount(size_t axis) const {
    return size[axis] == group[axis] ? 1 : (size[axis] - 1) / group[axis] + 1;
  }
};

/// Groups of one size, which one Vulkan command can run.
struct Dispatch {
  GroupSize group;
  std::array<uint32_t, 3> groupCount;
  Extent firstGroup;
};

/// What a kernel allows when the application gives no group size.
enum class GroupFreedom : uint8_t {
  Uniform,     ///< The group size must divide the global size.
  NonUniform,  ///< The last group of an axis may be smaller.
  Unobserved,  ///< The kernel cannot tell how its work-items are grouped.
};

/// Sets `group` and `clipped` of a range that is not empty.
void chooseGroupSize(Range& range, GroupFreedom freedom, const RangeLimits& limits);

/// Whether one dispatch covers the range, with no offset and every id below 2^31.
bool isSimple(const Range& range, const RangeLimits& limits);

/// Cuts a range that is not empty into dispatches, in which each work-item occurs once.
class DispatchCutter {
 public:
  DispatchCutter(const Range& range, const RangeLimits& limits);

  /// About how many dispatches there are: the smaller groups at the ends are not counted.
  double estimate() const;

  /// False when the range is covered.
  bool next(Dispatch& dispatch);

 private:
  const Range& range_;
  Extent wholeGroups_;
  Extent step_;
  Extent position_ = {0, 0, 0};
  bool finished_ = false;
};

}  // namespace scoria::core
