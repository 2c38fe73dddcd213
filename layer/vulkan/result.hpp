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

}  // namespace scoria::vulkan
