#pragma once

// The least Vulkan 1.2 that runs one compute shader. Nothing here knows of OpenCL.

#include <vulkan/vulkan.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

class Compute {
 public:
  struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    std::byte* bytes;
    uint64_t address;
  };

  /// Opens the first device with these features, by their names in Vulkan.
  explicit Compute(const std::vector<std::string>& features);
  ~Compute();
  Compute(const Compute&) = delete;
  Compute& operator=(const Compute&) = delete;

  /// Zeroed and mapped. It lasts as long as this object.
  Buffer createBuffer(size_t size);

  /// Dispatches `groups` along x, and waits. `constants` are the specialisation constants, by id.
  void run(std::span<const uint32_t> spirv, const char* entryPoint, std::span<const uint32_t> constants,
           std::span<const std::byte> pushConstants, uint32_t groups);

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  uint32_t family_ = 0;
  std::vector<Buffer> buffers_;
};
