#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "layer/base/hash.hpp"
#include "layer/base/lazy.hpp"
#include "layer/vulkan/buffer.hpp"
#include "layer/vulkan/physical_device.hpp"

namespace scoria::vulkan {

class BufferPool;
class ImagePool;
class PipelineFactory;
class Samplers;
class Stream;
class Transfers;

/// An open Vulkan device, safe from any thread. Failures are thrown as scoria::Error.
class Device {
 public:
  /// Opens a usable device on first use. It stays open as long as the process lasts.
  static Device& open(const PhysicalDevice& physical);

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const PhysicalDevice& physical() const { return physical_; }

  /// The physical device's target, with the features that must be tried. The first call tries them, unless
  /// the disk cache has the answers.
  const translator::Target& target();

  /// A buffer of at least `size` bytes, with undefined content. No command is using one that is mapped for
  /// the host (Host or Shared).
  std::shared_ptr<Buffer> createBuffer(uint64_t size, Placement placement = Placement::Device);

  /// A Device buffer that starts with `content`, followed by zeros, for every command recorded from now on.
  std::shared_ptr<Buffer> createBuffer(uint64_t size, std::span<const uint8_t> content);

  /// Waits for the commands so far, and frees the buffers and images that have been dropped.
  void reclaimMemory();

  /// The start of a disk cache key for something that depends on a device and its driver.
  static Hasher cacheKey(const PhysicalDevice& physical, std::string_view purpose);

  Stream& stream() const { return *stream_; }
  Transfers& transfers() const { return *transfers_; }
  BufferPool& bufferPool() const { return *bufferPool_; }
  ImagePool& imagePool() const { return *imagePool_; }
  Samplers& samplers() const { return *samplers_; }
  PipelineFactory& pipelineFactory() const { return *pipelineFactory_; }

  VkDevice handle() const { return handle_; }
  const VolkDeviceTable& calls() const { return calls_; }
  /// The layout without descriptors. Its push constants are those of every other.
  VkPipelineLayout pipelineLayout() const { return pipelineLayout_; }
  VkPipelineLayout createPipelineLayout(std::span<const VkDescriptorSetLayout> sets) const;

 private:
  explicit Device(const PhysicalDevice& physical);
  ~Device();
  void start();

  const PhysicalDevice& physical_;
  VkDevice handle_ = VK_NULL_HANDLE;
  VolkDeviceTable calls_{};
  VkPipelineLayout pipelineLayout_ = VK_NULL_HANDLE;
  std::unique_ptr<BufferPool> bufferPool_;
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<Transfers> transfers_;
  std::unique_ptr<ImagePool> imagePool_;
  std::unique_ptr<PipelineFactory> pipelineFactory_;
  std::unique_ptr<Samplers> samplers_;
  Lazy<translator::Target> target_;
};

}  // namespace scoria::vulkan
