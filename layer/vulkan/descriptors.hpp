#pragma once

#include <volk.h>

#include <vector>

#include "layer/vulkan/pipeline.hpp"

namespace scoria::vulkan {

/// The descriptor sets of one batch. They are written once, and all freed together.
class DescriptorSets {
 public:
  explicit DescriptorSets(Device& device) : device_(device) {}
  ~DescriptorSets();
  DescriptorSets(const DescriptorSets&) = delete;
  DescriptorSets& operator=(const DescriptorSets&) = delete;

  void reset();
  /// For when the command buffer has lost its state.
  void forgetBinding() { boundLayout_ = VK_NULL_HANDLE; }
  /// Binds a dispatch's descriptors, unless they are bound already.
  void bind(VkCommandBuffer commands, const Dispatch& dispatch);

 private:
  VkDescriptorSet allocate(VkDescriptorSetLayout layout);
  void write(VkDescriptorSet set, const Dispatch& dispatch);

  Device& device_;
  std::vector<VkDescriptorPool> pools_;
  size_t poolsInUse_ = 0;
  uint32_t setsInLatest_ = 0;
  VkDescriptorSetLayout boundLayout_ = VK_NULL_HANDLE;
  std::vector<Descriptor> bound_;
  std::vector<VkDescriptorImageInfo> images_;  ///< These three only spare `write` its allocations.
  std::vector<VkBufferView> texels_;
  std::vector<VkWriteDescriptorSet> writes_;
};

}  // namespace scoria::vulkan
