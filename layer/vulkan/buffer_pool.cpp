#include "layer/vulkan/buffer_pool.hpp"

#include <algorithm>
#include <bit>

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::vulkan {
namespace {

constexpr uint64_t mebibyte = 1 << 20;

/// Sizes are rounded up by an eighth at most, so that similar requests share buffers.
uint64_t capacityFor(uint64_t size) {
  const uint64_t step = std::clamp(std::bit_floor(size) / 8, Buffer::alignment, 2 * mebibyte);
  return std::max((size + step - 1) / step, uint64_t{1}) * step;
}

/// What a spare buffer counts for. The least keeps their number bounded too.
uint64_t costOf(const Buffer& buffer) { return std::max(buffer.capacity(), mebibyte / 16); }

uint64_t budgetFor(const PhysicalDevice& physical) {
  if (physical.unifiedMemory) return 64 * mebibyte;
  return std::clamp(physical.memoryBytes / 16, 128 * mebibyte, 2048 * mebibyte);
}

/// A driver may give large pages only to a buffer with an allocation of its own, and scattered accesses to
/// small pages take twice as long. Such buffers can use no more than half of the allocations that the device
/// allows.
bool wantsLargePages(uint64_t capacity, const PhysicalDevice& physical) {
  const uint64_t allocations = std::max(physical.properties.limits.maxMemoryAllocationCount / 2, 1U);
  return !physical.unifiedMemory && capacity >= std::max(2 * mebibyte, physical.memoryBytes / allocations);
}

VmaAllocationCreateInfo allocationFor(Placement placement, const PhysicalDevice& physical) {
  constexpr VmaAllocationCreateFlags mapped = VMA_ALLOCATION_CREATE_MAPPED_BIT;
  switch (placement) {
    case Placement::Host:
      return {.flags = mapped | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT,
              .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST};
    case Placement::Shared:
      return {.flags = mapped | VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT,
              .usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    case Placement::Device: break;
  }
  if (physical.unifiedMemory) return {.flags = mapped, .requiredFlags = unifiedMemoryFlags};
  if (physical.memoryWindow) return {.flags = mapped, .requiredFlags = windowMemoryFlags};
  return {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE, .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
}

}  // namespace

BufferPool::BufferPool(Device& device) : device_(device), budget_(budgetFor(device.physical())) {
  const VmaVulkanFunctions functions{.vkGetInstanceProcAddr = vkGetInstanceProcAddr,
                                     .vkGetDeviceProcAddr = vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                    .physicalDevice = device.physical().handle,
                                    .device = device.handle(),
                                    .preferredLargeHeapBlockSize = 64 * mebibyte,
                                    .pVulkanFunctions = &functions,
                                    .instance = instance(),
                                    .vulkanApiVersion = VK_API_VERSION_1_2};
  check(vmaCreateAllocator(&info, &allocator_), "vmaCreateAllocator");
}

BufferPool::~BufferPool() {
  spares_.clear();
  vmaDestroyAllocator(allocator_);
}

std::shared_ptr<Buffer> BufferPool::tryTake(uint64_t size, Placement placement) {
  const uint64_t largest = device_.physical().maxBufferBytes;
  if (size > largest) return nullptr;
  const uint64_t capacity = std::min(capacityFor(size), largest);
  // The buffer keeps its node, so that dropping it allocates nothing.
  Spares taken = reuse(capacity, placement);
  if (taken.empty()) {
    std::unique_ptr<Buffer> fresh = allocate(capacity, placement);
    if (!fresh) {
      clear();
      fresh = allocate(capacity, placement);
    }
    if (!fresh) return nullptr;
    taken.push_back({std::move(fresh)});
  }
  Buffer* const buffer = taken.front().buffer.get();
  return {buffer, [this, taken = std::move(taken)](Buffer*) mutable { recycle(taken); }};
}

std::shared_ptr<Buffer> BufferPool::take(uint64_t size, Placement placement) {
  std::shared_ptr<Buffer> buffer = tryTake(size, placement);
  if (!buffer) {
    fail(CL_MEM_OBJECT_ALLOCATION_FAILURE,
         "the device has no room for " + std::to_string(size) + " more bytes");
  }
  return buffer;
}

void BufferPool::trim() {
  const std::lock_guard lock(mutex_);
  shrinkTo(budget_);
}

void BufferPool::clear() {
  const std::lock_guard lock(mutex_);
  shrinkTo(0);
}

/// One spare or none. Either way, there is then a list for the buffer to come back to.
BufferPool::Spares BufferPool::reuse(uint64_t capacity, Placement placement) {
  const std::lock_guard lock(mutex_);
  Spares& spares = spares_[{capacity, placement}];
  Spares taken;
  if (spares.empty() || (placement != Placement::Device && !isIdle(*spares.front().buffer))) return taken;
  taken.splice(taken.end(), spares, spares.begin());
  spareBytes_ -= costOf(*taken.front().buffer);
  return taken;
}

std::unique_ptr<Buffer> BufferPool::allocate(uint64_t capacity, Placement placement) const {
  std::unique_ptr<Buffer> buffer(new Buffer(allocator_, capacity, placement));
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = capacity, .usage = Buffer::usage};
  VmaAllocationCreateInfo wanted = allocationFor(placement, device_.physical());
  if (placement == Placement::Device && wantsLargePages(capacity, device_.physical()))
    wanted.flags |= VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
  VmaAllocationInfo allocation;
  const VkResult result = vmaCreateBufferWithAlignment(allocator_, &info, &wanted, Buffer::alignment,
                                                       &buffer->handle_, &buffer->allocation_, &allocation);
  nullOnFailure(result, buffer->handle_);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_TOO_MANY_OBJECTS) return nullptr;
  check(result, "vmaCreateBuffer");

  buffer->findAddress(device_);
  if ((wanted.flags & VMA_ALLOCATION_CREATE_MAPPED_BIT) != 0) {
    VkMemoryPropertyFlags flags;
    vmaGetMemoryTypeProperties(allocator_, allocation.memoryType, &flags);
    const bool isWindow = placement == Placement::Device && device_.physical().memoryWindow;
    (isWindow ? buffer->window_ : buffer->hostBytes_) = static_cast<std::byte*>(allocation.pMappedData);
    buffer->coherent_ = (flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
  }
  return buffer;
}

void BufferPool::recycle(Spares& dropped) {
  const Buffer& buffer = *dropped.front().buffer;
  const std::lock_guard lock(mutex_);
  dropped.front().age = ++recycled_;
  Spares& spares = spares_.at({buffer.capacity(), buffer.placement()});
  spares.splice(spares.end(), dropped);
  spareBytes_ += costOf(buffer);
  shrinkTo(budget_);
}

void BufferPool::shrinkTo(uint64_t bytes) {
  while (spareBytes_ > bytes && !device_.stream().closed()) {
    // The oldest goes first, but one that could never stay does not push out the others.
    Spares* victim = nullptr;
    for (auto& [key, spares] : spares_) {
      if (spares.empty() || !isIdle(*spares.front().buffer)) continue;
      if (!victim || spares.front().age < victim->front().age || key.first > budget_) victim = &spares;
    }
    if (!victim) return;
    spareBytes_ -= costOf(*victim->front().buffer);
    victim->pop_front();
  }
}

bool BufferPool::isIdle(const Buffer& buffer) const {
  const Stream& stream = device_.stream();
  return stream.hasRetired(buffer.placement() == Placement::Device ? stream.lastConflicting(buffer, writing)
                                                                   : buffer.lastUse().conflicting(writing));
}

}  // namespace scoria::vulkan
