#include "layer/vulkan/buffer.hpp"

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {

Buffer::~Buffer() { vmaDestroyBuffer(allocator_, handle_, allocation_); }

void Buffer::findAddress(const Device& device) {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = handle_};
  address_ = device.calls().vkGetBufferDeviceAddress(device.handle(), &info);
}

void Buffer::flush(uint64_t offset, uint64_t size) const {
  if (!coherent_)
    check(vmaFlushAllocation(allocator_, allocation_, offset, size), "vkFlushMappedMemoryRanges");
}

void Buffer::invalidate(uint64_t offset, uint64_t size) const {
  if (coherent_) return;
  check(vmaInvalidateAllocation(allocator_, allocation_, offset, size), "vkInvalidateMappedMemoryRanges");
}

}  // namespace scoria::vulkan
