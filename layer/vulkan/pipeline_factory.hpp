#pragma once

#include <volk.h>

#include <cstdint>
#include <mutex>
#include <span>

namespace scoria::vulkan {

class Device;

/// Creates a device's Vulkan pipelines, on any threads, while others submit commands.
///
/// Vulkan allows that, but in NVIDIA's driver (580) a pipeline that was created during a submission may run
/// whatever code had its address before, or hang. Creating any pipeline with no submission beside it mends
/// all the earlier ones. So a creation that overlapped one ends by making a tiny pipeline in that way.
class PipelineFactory {
 public:
  explicit PipelineFactory(Device& device) : device_(device) {}

  /// The stage's module is made from `spirv`.
  VkPipeline create(const VkComputePipelineCreateInfo& info, std::span<const uint32_t> spirv,
                    VkPipelineCache cache);

  /// To be held during every submission.
  std::unique_lock<std::mutex> submitting();

 private:
  VkResult createUnguarded(VkComputePipelineCreateInfo info, std::span<const uint32_t> spirv,
                           VkPipelineCache cache, VkPipeline& pipeline) const;
  VkResult mend() const;

  Device& device_;
  std::mutex mutex_;
  unsigned creating_ = 0;
  uint64_t overlaps_ = 0;  ///< Submissions during some creation.
  uint64_t mended_ = 0;    ///< `overlaps_` at the last mending.
};

}  // namespace scoria::vulkan
