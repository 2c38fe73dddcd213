#include "layer/vulkan/result.hpp"

#include <chrono>
#include <thread>

namespace scoria::vulkan {
namespace {

std::string nameOf(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "VK_ERROR_INCOMPATIBLE_DRIVER";
    case VK_ERROR_TOO_MANY_OBJECTS: return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_UNKNOWN: return "VK_ERROR_UNKNOWN";
    default: return "VkResult " + std::to_string(result);
  }
}

}  // namespace

std::string describeFailure(VkResult result, const char* call) {
  return std::string(call) + " failed with " + nameOf(result);
}

bool outwaitShortage(VkResult result, unsigned attempt) {
  constexpr unsigned mostPauses = 10;
  const bool isShortage = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (!isShortage || attempt == mostPauses) return false;
  std::this_thread::sleep_for(std::chrono::milliseconds(1 << attempt));
  return true;
}

}  // namespace scoria::vulkan
