#include "layer/vulkan/buffer.hpp"

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {

Buffer::~Buffer() { vmaDestroyBuffer(allocator_, handle_, allocation_); }

void Buffer::flush(uint64_t offset, uint64_t size) const {
  if (!coherent_)
    check(vmaFlushAllocation(allocator_, allocation_, offset, size), "vkFlushMappedMemoryRanges");
}

void Buffer::invalidate(uint64_t offset, uint64_t size) const {
  if (coherent_) return;
  check(vmaInvalidateAllocation(allocator_, allocation_, offset, size), "vkInvalidateMappedMemoryRanges");
}

}  // namespace scoria::vulkan
