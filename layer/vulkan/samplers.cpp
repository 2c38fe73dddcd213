#include "layer/vulkan/samplers.hpp"

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {

VkSampler Samplers::get(const SamplerMode& mode) {
  const std::lock_guard lock(mutex_);
  if (const auto found = samplers_.find(mode); found != samplers_.end()) return found->second;
  require(samplers_.size() < device_.physical().properties.limits.maxSamplerAllocationCount,
          CL_OUT_OF_RESOURCES, "the device has no room for another kind of sampler");
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = mode.filter,
      .minFilter = mode.filter,
      .mipmapMode = mode.unnormalized ? VK_SAMPLER_MIPMAP_MODE_NEAREST : mode.mipFilter,
      .addressModeU = mode.address,
      .addressModeV = mode.address,
      .addressModeW = mode.address,
      .minLod = mode.unnormalized ? 0 : mode.minLod,
      .maxLod = mode.unnormalized ? 0 : mode.maxLod,
      .borderColor =
          mode.integer ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
      .unnormalizedCoordinates = mode.unnormalized};
  const auto entry = samplers_.emplace(mode, VK_NULL_HANDLE).first;
  const VkResult result = device_.calls().vkCreateSampler(device_.handle(), &info, nullptr, &entry->second);
  if (result < VK_SUCCESS) samplers_.erase(entry);
  check(result, "vkCreateSampler");
  return entry->second;
}

}  // namespace scoria::vulkan
