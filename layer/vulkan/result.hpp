#pragma once

#include <volk.h>

#include <string>

#include "layer/base/error.hpp"

namespace scoria::vulkan {

/// As in "vkCreateDevice failed with VK_ERROR_DEVICE_LOST".
std::string describeFailure(VkResult result, const char* call);

/// Throws an Error unless a Vulkan call has succeeded.
inline void check(VkResult result, const char* call) {
  if (result < VK_SUCCESS) [[unlikely]] {
    fail(result == VK_ERROR_OUT_OF_HOST_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES,
         describeFailure(result, call));
  }
}

/// For a call that creates `handle`, which it leaves undefined if it fails.
template <class Handle>
VkResult nullOnFailure(VkResult result, Handle& handle) {
  if (result < VK_SUCCESS) handle = VK_NULL_HANDLE;
  return result;
}

/// After a failed attempt, counted from zero: whether to make another, which is then a little later.
bool outwaitShortage(VkResult result, unsigned attempt);

/// For a call that changes nothing when it fails, and without which the device is as good as lost: repeats it
/// for up to a second while memory is short.
template <class Call>
VkResult persist(const Call& call) {
  for (unsigned attempt = 0;; ++attempt) {
    const VkResult result = call();
    if (result >= VK_SUCCESS || !outwaitShortage(result, attempt)) return result;
  }
}

}  // namespace scoria::vulkan
