#include "tests/graphs/incoherent_memory.hpp"

#include <cstring>
#include <memory>
#include <mutex>

namespace scoria::test::strict {
namespace {

struct Memory {
  VkDeviceSize size = 0;
  char* device = nullptr;
  std::unique_ptr<char[]> host;
};

std::mutex mutex;
auto& memories = *new std::map<VkDeviceMemory, Memory>;

void withoutCoherence(VkPhysicalDeviceMemoryProperties& properties) {
  for (VkMemoryType& type : properties.memoryTypes)
    type.propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* memory) {
  const VkResult result = NEXT(vkAllocateMemory)(device, info, allocator, memory);
  const std::lock_guard lock(mutex);
  if (result == VK_SUCCESS) memories[*memory] = {info->allocationSize};
  return result;
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(mutex);
  memories.erase(memory);
  NEXT(vkFreeMemory)(device, memory, allocator);
}

VkResult map(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize,
             VkMemoryMapFlags flags, void** pointer) {
  const VkResult result = NEXT(vkMapMemory)(device, handle, 0, VK_WHOLE_SIZE, flags, pointer);
  if (result != VK_SUCCESS) return result;
  const std::lock_guard lock(mutex);
  Memory& memory = memories.at(handle);
  memory.device = static_cast<char*>(*pointer);
  memory.host = std::make_unique_for_overwrite<char[]>(memory.size);
  *pointer = memory.host.get() + offset;
  return result;
}

template <bool toDevice>
VkResult update(VkDevice, uint32_t count, const VkMappedMemoryRange* ranges) {
  const std::lock_guard lock(mutex);
  for (const VkMappedMemoryRange* range = ranges; range != ranges + count; ++range) {
    const Memory& memory = memories.at(range->memory);
    char* const host = memory.host.get() + range->offset;
    char* const device = memory.device + range->offset;
    std::memcpy(toDevice ? device : host, toDevice ? host : device,
                range->size == VK_WHOLE_SIZE ? memory.size - range->offset : range->size);
  }
  return VK_SUCCESS;
}

}  // namespace

const layer::Hooks& incoherentMemoryHooks() {
  static const layer::Hooks& hooks =
      *new layer::Hooks{HOOK(vkGetPhysicalDeviceMemoryProperties,
                             [](auto device, auto properties) {
                               NEXT(vkGetPhysicalDeviceMemoryProperties)(device, properties);
                               withoutCoherence(*properties);
                             }),
                        HOOK(vkAllocateMemory, allocate),
                        HOOK(vkFreeMemory, release),
                        HOOK(vkMapMemory, map),
                        HOOK(vkFlushMappedMemoryRanges, update<true>),
                        HOOK(vkInvalidateMappedMemoryRanges, update<false>)};
  return hooks;
}

}  // namespace scoria::test::strict
