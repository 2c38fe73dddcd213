#pragma once

// Memory that is shared with another API through file descriptors.

#include <volk.h>

#include <memory>

#include "layer/vulkan/buffer.hpp"

namespace scoria::vulkan {

class Device;
class Image;
struct PhysicalDevice;

inline constexpr auto exportedMemoryType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

bool exportsMemory(const PhysicalDevice& device);

/// Memory that another API has exported. The file stays its owner's.
struct MemoryFile {
  VkExternalMemoryHandleTypeFlagBits type;
  int file;
};

/// An allocation that is bound to the image or buffer that it is made for: the one that `imported` names, or
/// else a dedicated one that can be exported.
class ExternalMemory {
 public:
  ExternalMemory(Device& device, VkImage image, const MemoryFile* imported);
  ExternalMemory(Device& device, VkBuffer buffer, const MemoryFile* imported);
  ~ExternalMemory();
  ExternalMemory(const ExternalMemory&) = delete;
  ExternalMemory& operator=(const ExternalMemory&) = delete;

  uint64_t size() const { return size_; }
  /// A new file descriptor, which the caller owns.
  int exportFile() const;

 private:
  explicit ExternalMemory(Device& device) : device_(device) {}
  void allocate(const VkMemoryRequirements& requirements, const void* chain);
  void import(const VkMemoryRequirements& requirements, const void* chain, const MemoryFile& imported);

  Device& device_;
  uint64_t size_ = 0;
  VkDeviceMemory handle_ = VK_NULL_HANDLE;
};

/// A Device buffer that the host cannot see. It may be dropped while commands still use it.
struct ExternalBuffer {
  std::shared_ptr<Buffer> buffer;
  const ExternalMemory* memory = nullptr;  ///< Lasts as long as `buffer`.

  static ExternalBuffer create(Device& device, uint64_t size, const MemoryFile* imported = nullptr);
  static bool canImport(const PhysicalDevice& device, VkExternalMemoryHandleTypeFlagBits type);
};

/// A new exportable image or buffer belongs to the device's queue, and an imported one to the other API.
enum class Handover : uint8_t { Acquire, Release };

/// Records a change of ownership from or to the other API, in order with the commands that use the object.
/// An image stays in the general layout.
Ticket handOver(Device& device, Image& image, Handover direction);
Ticket handOver(Device& device, Buffer& buffer, Handover direction);

}  // namespace scoria::vulkan
