#pragma once

// Memory and semaphores that another API imports through opaque file descriptors.

#include <volk.h>

#include <memory>

#include "layer/vulkan/buffer.hpp"

namespace scoria::vulkan {

class Device;
class Image;
class Recorder;
struct PhysicalDevice;

inline constexpr auto exportedMemoryType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

bool exportsMemory(const PhysicalDevice& device);
bool exportsSemaphores(const PhysicalDevice& device);

/// A dedicated allocation, bound to the image or buffer that it is made for.
class ExportableMemory {
 public:
  ExportableMemory(Device& device, VkImage image);
  ExportableMemory(Device& device, VkBuffer buffer);
  ~ExportableMemory();
  ExportableMemory(const ExportableMemory&) = delete;
  ExportableMemory& operator=(const ExportableMemory&) = delete;

  uint64_t size() const { return size_; }
  /// A new file descriptor, which the caller owns.
  int exportFile() const;

 private:
  explicit ExportableMemory(Device& device) : device_(device) {}
  void allocate(const VkMemoryRequirements& requirements, VkImage image, VkBuffer buffer);

  Device& device_;
  uint64_t size_ = 0;
  VkDeviceMemory handle_ = VK_NULL_HANDLE;
};

/// A Device buffer that the host cannot see. It may be dropped while commands still use it.
struct ExportableBuffer {
  std::shared_ptr<Buffer> buffer;
  const ExportableMemory* memory = nullptr;  ///< Lasts as long as `buffer`.

  static ExportableBuffer create(Device& device, uint64_t size);
};

/// A binary semaphore for `Recorder::waitFor` and `Recorder::signal`. It may be dropped while in use.
class ExportableSemaphore {
 public:
  static std::shared_ptr<ExportableSemaphore> create(Device& device);
  ~ExportableSemaphore();
  ExportableSemaphore(const ExportableSemaphore&) = delete;
  ExportableSemaphore& operator=(const ExportableSemaphore&) = delete;

  VkSemaphore handle() const { return handle_; }
  /// A new file descriptor, which the caller owns.
  int exportFile() const;

 private:
  explicit ExportableSemaphore(Device& device);

  Device& device_;
  VkSemaphore handle_ = VK_NULL_HANDLE;
};

/// A new exportable image or buffer belongs to the device's queue.
enum class Handover : uint8_t { Acquire, Release };

/// Records a change of ownership from or to the other API, in order with the commands that use the object.
/// An image stays in the general layout.
void handOver(Recorder& recorder, Image& image, Handover direction);
void handOver(Recorder& recorder, Buffer& buffer, Handover direction);

}  // namespace scoria::vulkan
