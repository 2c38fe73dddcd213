#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "layer/vulkan/buffer.hpp"

namespace scoria::vulkan {

class Device;

/// The device's memory, which the host can reach.
inline constexpr VkMemoryPropertyFlags windowMemoryFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                                           VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
/// Memory that is as good for the host as for the device.
inline constexpr VkMemoryPropertyFlags unifiedMemoryFlags =
    windowMemoryFlags | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

/// Allocates buffers, and takes them back for reuse when they are dropped. A Device buffer is reused even
/// while commands are still at work on it: its history goes with it, so the new owner's commands wait for
/// them. The pool never waits, and never locks the stream.
class BufferPool {
 public:
  explicit BufferPool(Device& device);
  ~BufferPool();

  /// Null if the memory has run out.
  std::shared_ptr<Buffer> tryTake(uint64_t size, Placement placement);
  std::shared_ptr<Buffer> take(uint64_t size, Placement placement);

  /// Frees spare buffers that no command uses: those beyond the pool's budget, or all.
  void trim();
  void clear();

  /// The most bytes that are kept for reuse.
  uint64_t budget() const { return budget_; }
  VmaAllocator_T* allocator() const { return allocator_; }

 private:
  struct Spare {
    std::unique_ptr<Buffer> buffer;
    uint64_t age;  ///< Smaller is older.
  };

  using Spares = std::list<Spare>;

  Spares reuse(uint64_t capacity, Placement placement);
  std::unique_ptr<Buffer> allocate(uint64_t capacity, Placement placement) const;
  void recycle(Spares& dropped);
  void shrinkTo(uint64_t bytes);
  bool isIdle(const Buffer& buffer) const;

  Device& device_;
  const uint64_t budget_;
  VmaAllocator_T* allocator_ = nullptr;
  std::mutex mutex_;
  std::map<std::pair<uint64_t, Placement>, Spares> spares_;  ///< By capacity; the oldest first.
  uint64_t spareBytes_ = 0;
  uint64_t recycled_ = 0;
};

}  // namespace scoria::vulkan
