#include "layer/vulkan/pipeline_factory.hpp"

#include <algorithm>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

constexpr uint32_t tinyShader[] = {
#include "shaders/never_run.spv.inc"
};

}  // namespace

VkPipeline PipelineFactory::create(const VkComputePipelineCreateInfo& info, std::span<const uint32_t> spirv,
                                   VkPipelineCache cache) {
  std::unique_lock lock(mutex_);
  ++creating_;
  const uint64_t overlapsBefore = overlaps_;
  lock.unlock();
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkResult result = createUnguarded(info, spirv, cache, pipeline);
  lock.lock();
  --creating_;

  // An overlap of another thread's counts too, since the driver shares the code of identical pipelines.
  if (result == VK_SUCCESS && overlaps_ != std::min(overlapsBefore, mended_)) {
    result = mend();
    if (result == VK_SUCCESS) {
      mended_ = overlaps_;
    } else {
      device_.calls().vkDestroyPipeline(device_.handle(), pipeline, nullptr);
    }
  }
  check(result, "creating a pipeline");
  return pipeline;
}

std::unique_lock<std::mutex> PipelineFactory::submitting() {
  std::unique_lock lock(mutex_);
  if (creating_ != 0) ++overlaps_;
  return lock;
}

VkResult PipelineFactory::createUnguarded(VkComputePipelineCreateInfo info, std::span<const uint32_t> spirv,
                                          VkPipelineCache cache, VkPipeline& pipeline) const {
  const VolkDeviceTable& vk = device_.calls();
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = spirv.size_bytes(),
                                      .pCode = spirv.data()};
  VkResult result = vk.vkCreateShaderModule(device_.handle(), &code, nullptr, &info.stage.module);
  if (result != VK_SUCCESS) return result;
  result = vk.vkCreateComputePipelines(device_.handle(), cache, 1, &info, nullptr, &pipeline);
  vk.vkDestroyShaderModule(device_.handle(), info.stage.module, nullptr);
  return result;
}

VkResult PipelineFactory::mend() const {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = device_.pipelineLayout()};
  VkPipeline tiny = VK_NULL_HANDLE;
  const VkResult result = createUnguarded(info, tinyShader, VK_NULL_HANDLE, tiny);
  // Kept, it would lend its code to the next one, which would then mend nothing.
  device_.calls().vkDestroyPipeline(device_.handle(), tiny, nullptr);
  return result;
}

}  // namespace scoria::vulkan
