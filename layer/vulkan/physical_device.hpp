#pragma once

#include <volk.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "translator/target.hpp"

namespace scoria::vulkan {

/// What can be known of a Vulkan device without opening it. Of an unusable one, only `properties` is sure.
struct PhysicalDevice {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  std::string problem;  ///< Why Scoria cannot use the device; empty when it can.

  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceVulkan11Properties properties11{};  ///< Among them, the UUIDs.
  VkPhysicalDeviceVulkan12Properties properties12{};  ///< Among them, the driver's name and version.

  std::vector<VkExtensionProperties> extensions;

  /// With SCORIA_DISABLE applied, and without the features that only `Device::target` can tell.
  translator::Target target;

  uint64_t memoryBytes = 0;  ///< Of the heap that buffers live in.
  uint64_t maxBufferBytes = 0;
  uint32_t computeUnits = 1;
  /// Whether the host reads and writes buffers in place.
  bool unifiedMemory = false;
  /// Whether, short of that, it can reach all of their memory uncached, as through a resizable BAR.
  bool memoryWindow = false;
  bool maintenance4 = false;
  bool subgroupSizeControl = false;  ///< Whether pipelines can ask for a sub-group size.
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;
  uint32_t mostSizedSubgroups = 0;  ///< In a group whose pipeline asks for a sub-group size.

  bool hasExtension(std::string_view name) const;
  bool usable() const { return problem.empty(); }
  bool isCpu() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
};

/// Every Vulkan device, usable or not, in the loader's order. They last as long as the process.
std::span<const PhysicalDevice> physicalDevices();

/// Why Vulkan itself could not be started, in which case there are no devices; otherwise empty.
const std::string& instanceProblem();

VkInstance instance();

}  // namespace scoria::vulkan
