#include "layer/vulkan/descriptors.hpp"

#include <algorithm>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

constexpr uint32_t setsPerPool = 256;
/// Of each type; enough for a kernel with the most images, samplers and levels.
constexpr uint32_t descriptorsPerPool = 2048;

VkDescriptorPool createPool(Device& device) {
  constexpr VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLER, descriptorsPerPool},
                                            {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, descriptorsPerPool},
                                            {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, descriptorsPerPool},
                                            {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, descriptorsPerPool},
                                            {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, descriptorsPerPool},
                                            {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, descriptorsPerPool}};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = setsPerPool,
                                        .poolSizeCount = std::size(sizes),
                                        .pPoolSizes = sizes};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  check(device.calls().vkCreateDescriptorPool(device.handle(), &info, nullptr, &pool),
        "vkCreateDescriptorPool");
  return pool;
}

}  // namespace

DescriptorSets::~DescriptorSets() {
  for (VkDescriptorPool pool : pools_)
    device_.calls().vkDestroyDescriptorPool(device_.handle(), pool, nullptr);
}

void DescriptorSets::reset() {
  while (poolsInUse_ != 0) device_.calls().vkResetDescriptorPool(device_.handle(), pools_[--poolsInUse_], 0);
  boundLayout_ = VK_NULL_HANDLE;
}

void DescriptorSets::bind(VkCommandBuffer commands, const Dispatch& dispatch) {
  const Pipeline& pipeline = *dispatch.pipeline;
  // Nothing that a batch uses is destroyed before it retires, so equal handles are the same objects.
  if (pipeline.setLayout() == boundLayout_ && std::ranges::equal(dispatch.descriptors, bound_)) return;
  boundLayout_ = VK_NULL_HANDLE;
  const VkDescriptorSet set = allocate(pipeline.setLayout());
  write(set, dispatch);
  device_.calls().vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout(), 0, 1,
                                          &set, 0, nullptr);
  bound_.assign(dispatch.descriptors.begin(), dispatch.descriptors.end());
  boundLayout_ = pipeline.setLayout();
}

VkDescriptorSet DescriptorSets::allocate(VkDescriptorSetLayout layout) {
  VkDescriptorSet set = VK_NULL_HANDLE;
  const auto tryLatestPool = [&] {
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pools_[poolsInUse_ - 1],
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
    return device_.calls().vkAllocateDescriptorSets(device_.handle(), &info, &set);
  };
  if (poolsInUse_ != 0 && setsInLatest_++ < setsPerPool && tryLatestPool() == VK_SUCCESS) return set;
  if (poolsInUse_ == pools_.size()) {
    pools_.reserve(pools_.size() + 1);
    pools_.push_back(createPool(device_));
  }
  ++poolsInUse_;
  setsInLatest_ = 1;
  check(tryLatestPool(), "vkAllocateDescriptorSets");
  return set;
}

void DescriptorSets::write(VkDescriptorSet set, const Dispatch& dispatch) {
  images_.clear();
  texels_.clear();
  for (const Descriptor& descriptor : dispatch.descriptors) {
    images_.push_back({descriptor.sampler, descriptor.image, VK_IMAGE_LAYOUT_GENERAL});
    texels_.push_back(descriptor.texels);
  }
  writes_.clear();
  size_t first = 0;
  for (const Binding& binding : dispatch.pipeline->bindings()) {
    writes_.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                       .dstSet = set,
                       .dstBinding = static_cast<uint32_t>(writes_.size()),
                       .descriptorCount = binding.count,
                       .descriptorType = binding.type,
                       .pImageInfo = &images_[first],
                       .pTexelBufferView = &texels_[first]});
    first += binding.count;
  }
  device_.calls().vkUpdateDescriptorSets(device_.handle(), writes_.size(), writes_.data(), 0, nullptr);
}

}  // namespace scoria::vulkan
