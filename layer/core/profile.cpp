#include "layer/core/profile.hpp"

#include <algorithm>
#include <cstdint>

#include "layer/vulkan/physical_device.hpp"

namespace scoria::core {

std::string fullProfileShortfall(const vulkan::PhysicalDevice& device) {
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  const struct {
    const char* what;
    uint64_t found;
    uint64_t least;
  } rows[] = {
      {"local memory", limits.maxComputeSharedMemorySize, 32 << 10},
      {"buffer size", device.maxBufferBytes, std::clamp<uint64_t>(device.memoryBytes / 4, 32 << 20, 1 << 30)},
      {"2D image size", std::min(limits.maxImageDimension1D, limits.maxImageDimension2D), 16384},
      {"3D image size", limits.maxImageDimension3D, 2048},
      {"image array size", limits.maxImageArrayLayers, 2048},
      {"images read by a kernel", limits.maxPerStageDescriptorSampledImages, 128},
      {"images written by a kernel", limits.maxPerStageDescriptorStorageImages, 64},
  };
  std::string shortfall;
  for (const auto& [what, found, least] : rows) {
    if (found < least) shortfall.append(shortfall.empty() ? "" : ", ").append(what);
  }
  return shortfall;
}

std::vector<std::string> withProfileMacros(const vulkan::PhysicalDevice& device,
                                           std::vector<std::string> arguments) {
  if (!isEmbedded(device)) return arguments;
  arguments.emplace(arguments.begin(), "-D__EMBEDDED_PROFILE__");
  for (const std::string_view name : embeddedExtensions)
    arguments.insert(arguments.begin(), "-D" + std::string(name));
  return arguments;
}

}  // namespace scoria::core
