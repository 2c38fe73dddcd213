#pragma once

#include <volk.h>

#include <map>
#include <mutex>

namespace scoria::vulkan {

class Device;

/// The border is transparent black, to which a format or a swizzle without alpha adds an alpha of one.
struct SamplerMode {
  VkFilter filter = VK_FILTER_NEAREST;
  VkSamplerMipmapMode mipFilter = VK_SAMPLER_MIPMAP_MODE_NEAREST;
  VkSamplerAddressMode address = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  bool unnormalized = false;  ///< Leaves only the first level.
  bool integer = false;       ///< Whether the images hold integers, as the border then must.
  float minLod = 0;
  float maxLod = VK_LOD_CLAMP_NONE;

  auto operator<=>(const SamplerMode&) const = default;
};

/// A device's samplers, one for each mode that has been asked for. They last as long as the device.
class Samplers {
 public:
  explicit Samplers(Device& device) : device_(device) {}

  VkSampler get(const SamplerMode& mode);

 private:
  Device& device_;
  std::mutex mutex_;
  std::map<SamplerMode, VkSampler> samplers_;
};

}  // namespace scoria::vulkan
