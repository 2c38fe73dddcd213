#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <cstdint>
#include <span>

/// The Vulkan side of the example. It owns an image and a buffer, and lends them out in each frame.
class Renderer {
 public:
  using Uuid = std::array<uint8_t, VK_UUID_SIZE>;

  static constexpr uint32_t side = 256;
  static constexpr uint32_t texels = side * side;
  static constexpr size_t bufferBytes = texels * sizeof(float);
  static constexpr size_t imageBytes = 4 * bufferBytes;

  /// On this device and driver. Without semaphores, `produce` waits for the device.
  Renderer(const Uuid& device, const Uuid& driver, bool withSemaphores);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  // New file descriptors.
  int exportBuffer() const { return exportMemory(sharedMemory_); }
  int exportImage() const { return exportMemory(imageMemory_); }
  int exportProduced() const { return exportSemaphore(produced_); }
  int exportProcessed() const { return exportSemaphore(processed_); }

  /// Copies `values` into the buffer, clears the image to `colour`, releases both, and signals "produced".
  void produce(std::span<const float> values, const std::array<float, 4>& colour);
  /// Waits for "processed", acquires both, and gives the floats of the buffer and then those of the image.
  std::span<const float> consume();

 private:
  void createDevice(const Uuid& device, const Uuid& driver, bool withSemaphores);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                          const void* chain) const;
  void createSharedBuffer();
  void createStagingBuffer();
  void createImage();
  VkSemaphore createSemaphore() const;
  int exportMemory(VkDeviceMemory memory) const;
  int exportSemaphore(VkSemaphore semaphore) const;
  void handOver(VkCommandBuffer commands, uint32_t from, uint32_t to) const;
  void submit(VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal) const;

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  uint32_t family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  std::array<VkCommandBuffer, 2> commands_{};
  VkBuffer shared_ = VK_NULL_HANDLE;
  VkBuffer staging_ = VK_NULL_HANDLE;
  VkImage image_ = VK_NULL_HANDLE;
  VkDeviceMemory sharedMemory_ = VK_NULL_HANDLE;
  VkDeviceMemory stagingMemory_ = VK_NULL_HANDLE;
  VkDeviceMemory imageMemory_ = VK_NULL_HANDLE;
  float* mapped_ = nullptr;
  VkSemaphore produced_ = VK_NULL_HANDLE;
  VkSemaphore processed_ = VK_NULL_HANDLE;
};
