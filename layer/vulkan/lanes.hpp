#pragma once

#include <cstdint>
#include <functional>

namespace scoria::vulkan {

/// Calls `task`, which must not throw, with each index below `count`: on this thread, and on as many of the
/// driver's as are free to join in before the last is taken.
void runOnLanes(uint64_t count, const std::function<void(uint64_t)>& task);

}  // namespace scoria::vulkan
