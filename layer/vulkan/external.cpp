#include "layer/vulkan/external.hpp"

#include <algorithm>

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/image.hpp"
#include "layer/vulkan/lifetime.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

constexpr auto exportedSemaphoreType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

/// Completes an image's or a buffer's barrier, and records it.
template <class Barrier>
void recordHandover(Recorder& recorder, Resource& resource, Barrier barrier, Handover direction) {
  const Device& device = recorder.device();
  const uint32_t own = device.physical().queueFamily;
  const bool acquires = direction == Handover::Acquire;
  barrier.srcQueueFamilyIndex = acquires ? VK_QUEUE_FAMILY_EXTERNAL : own;
  barrier.dstQueueFamilyIndex = acquires ? own : VK_QUEUE_FAMILY_EXTERNAL;
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

  // This barrier orders everything by itself; the use only tells the host when the object is busy.
  const Use use{&resource, writing};
  const VkCommandBuffer commands = recorder.transfer({&use, 1}, 0);
  constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  if constexpr (std::is_same_v<Barrier, VkImageMemoryBarrier>) {
    device.calls().vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  } else {
    device.calls().vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 1, &barrier, 0, nullptr);
  }
}

}  // namespace

bool exportsMemory(const PhysicalDevice& device) {
  return device.hasExtension(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
}

bool exportsSemaphores(const PhysicalDevice& device) {
  if (!device.hasExtension(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME)) return false;
  const VkPhysicalDeviceExternalSemaphoreInfo info{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
      .handleType = exportedSemaphoreType};
  VkExternalSemaphoreProperties properties{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  vkGetPhysicalDeviceExternalSemaphoreProperties(device.handle, &info, &properties);
  return (properties.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

ExportableMemory::ExportableMemory(Device& device, VkImage image) : ExportableMemory(device) {
  VkMemoryRequirements requirements;
  device.calls().vkGetImageMemoryRequirements(device.handle(), image, &requirements);
  allocate(requirements, image, VK_NULL_HANDLE);
  check(device.calls().vkBindImageMemory(device.handle(), image, handle_, 0), "vkBindImageMemory");
}

ExportableMemory::ExportableMemory(Device& device, VkBuffer buffer) : ExportableMemory(device) {
  VkMemoryRequirements requirements;
  device.calls().vkGetBufferMemoryRequirements(device.handle(), buffer, &requirements);
  allocate(requirements, VK_NULL_HANDLE, buffer);
  check(device.calls().vkBindBufferMemory(device.handle(), buffer, handle_, 0), "vkBindBufferMemory");
}

ExportableMemory::~ExportableMemory() { device_.calls().vkFreeMemory(device_.handle(), handle_, nullptr); }

void ExportableMemory::allocate(const VkMemoryRequirements& requirements, VkImage image, VkBuffer buffer) {
  const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .pNext = buffer ? &addressed : nullptr,
                                                .image = image,
                                                .buffer = buffer};
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .pNext = &dedicated,
                                            .handleTypes = exportedMemoryType};
  VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                            .pNext = &exported,
                            .allocationSize = requirements.size};
  const VmaAllocationCreateInfo wanted{.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  check(vmaFindMemoryTypeIndex(device_.bufferPool().allocator(), requirements.memoryTypeBits, &wanted,
                               &info.memoryTypeIndex),
        "vmaFindMemoryTypeIndex");
  const VkResult result = device_.calls().vkAllocateMemory(device_.handle(), &info, nullptr, &handle_);
  require(result != VK_ERROR_OUT_OF_DEVICE_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the device has no room for the shared object");
  check(result, "vkAllocateMemory");
  size_ = requirements.size;
}

int ExportableMemory::exportFile() const {
  const VkMemoryGetFdInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .memory = handle_, .handleType = exportedMemoryType};
  int file = -1;
  check(device_.calls().vkGetMemoryFdKHR(device_.handle(), &info, &file), "vkGetMemoryFdKHR");
  return file;
}

ExportableBuffer ExportableBuffer::create(Device& device, uint64_t size) {
  struct Parts {
    std::unique_ptr<ExportableMemory> memory;
    std::unique_ptr<Buffer> buffer;
  };
  const uint64_t capacity = (size + Buffer::alignment - 1) / Buffer::alignment * Buffer::alignment;
  auto parts = std::make_unique<Parts>();
  parts->buffer.reset(new Buffer(device.bufferPool().allocator(), capacity, Placement::Device));
  Buffer& buffer = *parts->buffer;

  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = exportedMemoryType};
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .pNext = &external,
                                .size = capacity,
                                .usage = Buffer::usage};
  check(device.calls().vkCreateBuffer(device.handle(), &info, nullptr, &buffer.handle_), "vkCreateBuffer");
  parts->memory = std::make_unique<ExportableMemory>(device, buffer.handle_);
  buffer.findAddress(device);

  const ExportableMemory* memory = parts->memory.get();
  return {
      {&buffer, [owner = shareWithCommands(device, std::move(parts))](Buffer*) mutable { owner.reset(); }},
      memory};
}

std::shared_ptr<ExportableSemaphore> ExportableSemaphore::create(Device& device) {
  return shareWithCommands(device, std::unique_ptr<ExportableSemaphore>(new ExportableSemaphore(device)));
}

ExportableSemaphore::ExportableSemaphore(Device& device) : device_(device) {
  const VkExportSemaphoreCreateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                             .handleTypes = exportedSemaphoreType};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &exported};
  check(device.calls().vkCreateSemaphore(device.handle(), &info, nullptr, &handle_), "vkCreateSemaphore");
}

ExportableSemaphore::~ExportableSemaphore() {
  device_.calls().vkDestroySemaphore(device_.handle(), handle_, nullptr);
}

int ExportableSemaphore::exportFile() const {
  const VkSemaphoreGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                     .semaphore = handle_,
                                     .handleType = exportedSemaphoreType};
  int file = -1;
  check(device_.calls().vkGetSemaphoreFdKHR(device_.handle(), &info, &file), "vkGetSemaphoreFdKHR");
  return file;
}

void handOver(Recorder& recorder, Image& image, Handover direction) {
  recordHandover(recorder, image,
                 VkImageMemoryBarrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .image = image.handle(),
                                      .subresourceRange = image.everything()},
                 direction);
}

void handOver(Recorder& recorder, Buffer& buffer, Handover direction) {
  recordHandover(
      recorder, buffer,
      VkBufferMemoryBarrier{
          .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, .buffer = buffer.handle(), .size = VK_WHOLE_SIZE},
      direction);
}

}  // namespace scoria::vulkan
