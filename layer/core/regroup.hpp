#pragma once

#include "layer/core/range.hpp"

namespace scoria::core {

/// A Vulkan driver takes seconds over a long shader, and again for each group size. So a kernel that cannot
/// tell has the same groups in all its launches along one axis, whichever the application tries.
inline void regroupIfLong(Range& range, size_t shaderWords, bool groupsMatter) {
  constexpr size_t leastWords = 100'000;
  if (shaderWords < leastWords || groupsMatter || range.size[1] != 1 || range.size[2] != 1) return;
  range.group = {64, 1, 1};
  range.clipped = true;
}

}  // namespace scoria::core
