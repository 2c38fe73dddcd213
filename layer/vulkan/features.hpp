#pragma once

#include <vector>

#include "layer/vulkan/physical_device.hpp"

namespace scoria::vulkan {

/// The Vulkan features that Scoria can use, chained for a query or for vkCreateDevice.
struct Features {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features core11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features core12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceMaintenance4Features maintenance4{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroupSize{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR localLayout{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  std::vector<const char*> extensions;  ///< Those to enable.

  Features();
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  /// Finds what a device has.
  void query(const PhysicalDevice& device);
  /// Asks for exactly what a description claims.
  void request(const PhysicalDevice& device);
  /// After `query`: the translator's features that the device has, less those that SCORIA_DISABLE names.
  uint64_t targetFeatures(const PhysicalDevice& device);
};

/// Puts a Vulkan structure into the chain that `head` starts.
template <class Head, class Link>
void chain(Head& head, Link& link) {
  link.pNext = head.pNext;
  head.pNext = &link;
}

}  // namespace scoria::vulkan
