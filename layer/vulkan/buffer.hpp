#pragma once

#include <volk.h>

#include <cstddef>
#include <memory>

#include "layer/vulkan/hazards.hpp"

struct VmaAllocator_T;
struct VmaAllocation_T;

namespace scoria::vulkan {

class Device;

enum class Placement : uint8_t {
  Device,  ///< The device's own memory. The host reaches it through Transfers.
  Host,    ///< Mapped, cached host memory that the device can reach.
  Shared,  ///< Mapped memory that the host only writes, on the device if it offers that.
};

/// Comes from `Device::createBuffer`, and may be dropped while commands still use it.
class Buffer final : public Resource, public std::enable_shared_from_this<Buffer> {
 public:
  /// Of every buffer's address and capacity; also the largest `nonCoherentAtomSize` that Vulkan allows.
  static constexpr uint64_t alignment = 256;
  static constexpr VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  VkBuffer handle() const { return handle_; }
  uint64_t address() const { return address_; }
  uint64_t capacity() const { return capacity_; }
  Placement placement() const { return placement_; }
  /// To which a shared buffer is handed over.
  uint32_t otherQueueFamily() const { return otherQueueFamily_; }

  /// Null where the host cannot use the memory as its own.
  std::byte* hostBytes() const { return hostBytes_; }
  /// Failing that, a coherent view that is quick to write and slow to read, where the device offers one.
  std::byte* window() const { return window_; }
  /// Whether `flush` and `invalidate` have nothing to do.
  bool coherent() const { return coherent_; }
  /// After the host has written, before commands read.
  void flush(uint64_t offset = 0, uint64_t size = VK_WHOLE_SIZE) const;
  /// After commands have written, before the host reads.
  void invalidate(uint64_t offset = 0, uint64_t size = VK_WHOLE_SIZE) const;

 private:
  friend class BufferPool;
  friend struct ExternalBuffer;

  Buffer(VmaAllocator_T* allocator, uint64_t capacity, Placement placement)
      : allocator_(allocator), capacity_(capacity), placement_(placement) {}
  void findAddress(const Device& device);

  VmaAllocator_T* const allocator_;
  const uint64_t capacity_;
  const Placement placement_;
  VmaAllocation_T* allocation_ = nullptr;
  VkBuffer handle_ = VK_NULL_HANDLE;
  uint64_t address_ = 0;
  std::byte* hostBytes_ = nullptr;
  std::byte* window_ = nullptr;
  uint32_t otherQueueFamily_ = VK_QUEUE_FAMILY_EXTERNAL;
  bool coherent_ = true;
};

}  // namespace scoria::vulkan
