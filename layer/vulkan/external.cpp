#include "layer/vulkan/external.hpp"

#include <algorithm>

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/file_import.hpp"
#include "layer/vulkan/image.hpp"
#include "layer/vulkan/lifetime.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

constexpr VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};

struct Requirements {
  VkMemoryDedicatedRequirements dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
  VkMemoryRequirements2 all{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedicated};
};

/// Completes an image's or a buffer's barrier, and records it.
template <class Barrier>
Ticket recordHandover(Device& device, Resource& resource, Barrier barrier, Handover direction,
                      uint32_t other) {
  const uint32_t own = device.physical().queueFamily;
  const bool acquires = direction == Handover::Acquire;
  barrier.srcQueueFamilyIndex = acquires ? other : own;
  barrier.dstQueueFamilyIndex = acquires ? own : other;
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

  // This barrier orders everything by itself; the use only tells the host when the object is busy.
  const Use use{&resource, writing};
  Recorder recorder(device.stream());
  const VkCommandBuffer commands = recorder.transfer({&use, 1}, 0);
  constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  if constexpr (std::is_same_v<Barrier, VkImageMemoryBarrier>) {
    device.calls().vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  } else {
    device.calls().vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 1, &barrier, 0, nullptr);
  }
  return recorder.ticket();
}

bool canShareBuffers(const PhysicalDevice& device, VkExternalMemoryHandleTypeFlagBits type,
                     VkExternalMemoryFeatureFlags direction) {
  if (!exportsMemory(device) ||
      (type != exportedMemoryType && !device.hasExtension(VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME)))
    return false;
  const VkPhysicalDeviceExternalBufferInfo info{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
      .usage = Buffer::usage,
      .handleType = type};
  VkExternalBufferProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  vkGetPhysicalDeviceExternalBufferProperties(device.handle, &info, &answer);
  return (answer.externalMemoryProperties.externalMemoryFeatures & direction) != 0;
}

}  // namespace

bool exportsMemory(const PhysicalDevice& device) {
  return device.hasExtension(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
}

ExternalMemory::ExternalMemory(Device& device, VkImage image, const MemoryFile* imported)
    : ExternalMemory(device) {
  const VkImageMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                               image};
  Requirements needs;
  device.calls().vkGetImageMemoryRequirements2(device.handle(), &subject, &needs.all);
  const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .image = image};
  if (imported) {
    const bool isDedicated =
        needs.dedicated.prefersDedicatedAllocation || needs.dedicated.requiresDedicatedAllocation;
    import(needs.all.memoryRequirements, isDedicated ? &dedicated : nullptr, *imported);
  } else {
    allocate(needs.all.memoryRequirements, &dedicated);
  }
  check(device.calls().vkBindImageMemory(device.handle(), image, handle_, 0), "vkBindImageMemory");
}

ExternalMemory::ExternalMemory(Device& device, VkBuffer buffer, const MemoryFile* imported)
    : ExternalMemory(device) {
  const VkBufferMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                                buffer};
  Requirements needs;
  device.calls().vkGetBufferMemoryRequirements2(device.handle(), &subject, &needs.all);
  const VkMemoryDedicatedAllocateInfo dedicated{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .pNext = &addressed, .buffer = buffer};
  if (imported) {
    import(needs.all.memoryRequirements,
           needs.dedicated.requiresDedicatedAllocation ? &dedicated : dedicated.pNext, *imported);
  } else {
    allocate(needs.all.memoryRequirements, &dedicated);
  }
  check(device.calls().vkBindBufferMemory(device.handle(), buffer, handle_, 0), "vkBindBufferMemory");
}

ExternalMemory::~ExternalMemory() { device_.calls().vkFreeMemory(device_.handle(), handle_, nullptr); }

void ExternalMemory::allocate(const VkMemoryRequirements& requirements, const void* chain) {
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .pNext = chain,
                                            .handleTypes = exportedMemoryType};
  VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                            .pNext = &exported,
                            .allocationSize = requirements.size};
  const VmaAllocationCreateInfo wanted{.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  check(vmaFindMemoryTypeIndex(device_.bufferPool().allocator(), requirements.memoryTypeBits, &wanted,
                               &info.memoryTypeIndex),
        "vmaFindMemoryTypeIndex");
  const VkResult result =
      nullOnFailure(device_.calls().vkAllocateMemory(device_.handle(), &info, nullptr, &handle_), handle_);
  require(result != VK_ERROR_OUT_OF_DEVICE_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the device has no room for the shared object");
  check(result, "vkAllocateMemory");
  size_ = requirements.size;
}

void ExternalMemory::import(const VkMemoryRequirements& requirements, const void* chain,
                            const MemoryFile& imported) {
  const VolkDeviceTable& vk = device_.calls();
  uint32_t types = requirements.memoryTypeBits;
  if (imported.type != exportedMemoryType) {
    VkMemoryFdPropertiesKHR properties{VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR};
    vk.vkGetMemoryFdPropertiesKHR(device_.handle(), imported.type, imported.file, &properties);
    types &= properties.memoryTypeBits;
  }
  VkImportMemoryFdInfoKHR source{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, chain, imported.type};
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &source, requirements.size};
  // OpenCL is not told the exporter's memory type, so each is tried, the device's own first.
  const VmaAllocationCreateInfo wanted{.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  for (; types != 0 && vmaFindMemoryTypeIndex(device_.bufferPool().allocator(), types, &wanted,
                                              &info.memoryTypeIndex) == VK_SUCCESS;
       types &= ~(1U << info.memoryTypeIndex)) {
    const auto attempt = [&](int copy) {
      source.fd = copy;
      return vk.vkAllocateMemory(device_.handle(), &info, nullptr, &handle_);
    };
    if (importCopyOf(imported.file, attempt)) {
      size_ = requirements.size;
      return;
    }
    handle_ = VK_NULL_HANDLE;
  }
  fail(CL_INVALID_VALUE,
       "the device cannot import the memory: it is too small, or of another device or driver");
}

int ExternalMemory::exportFile() const {
  const VkMemoryGetFdInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .memory = handle_, .handleType = exportedMemoryType};
  int file = -1;
  check(device_.calls().vkGetMemoryFdKHR(device_.handle(), &info, &file), "vkGetMemoryFdKHR");
  return file;
}

ExternalBuffer ExternalBuffer::create(Device& device, uint64_t size, const MemoryFile* imported) {
  struct Parts {
    std::unique_ptr<ExternalMemory> memory;
    std::unique_ptr<Buffer> buffer;
  };
  // Imported memory may end with the last word.
  const uint64_t step = imported ? sizeof(uint32_t) : Buffer::alignment;
  const uint64_t capacity = (size + step - 1) / step * step;
  const PhysicalDevice& physical = device.physical();
  require(
      imported || (capacity <= physical.maxBufferBytes &&
                   canShareBuffers(physical, exportedMemoryType, VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT)),
      CL_OUT_OF_RESOURCES, "the device cannot export such a buffer");
  auto parts = std::make_unique<Parts>();
  parts->buffer.reset(new Buffer(device.bufferPool().allocator(), capacity, Placement::Device));
  Buffer& buffer = *parts->buffer;
  // A dma-buf may be another device's.
  if (imported && imported->type != exportedMemoryType &&
      physical.hasExtension(VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME))
    buffer.otherQueueFamily_ = VK_QUEUE_FAMILY_FOREIGN_EXT;

  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
      .handleTypes = VkExternalMemoryHandleTypeFlags{imported ? imported->type : exportedMemoryType}};
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .pNext = &external,
                                .size = capacity,
                                .usage = Buffer::usage};
  check(nullOnFailure(device.calls().vkCreateBuffer(device.handle(), &info, nullptr, &buffer.handle_),
                      buffer.handle_),
        "vkCreateBuffer");
  parts->memory = std::make_unique<ExternalMemory>(device, buffer.handle_, imported);
  buffer.findAddress(device);

  const ExternalMemory* memory = parts->memory.get();
  return {
      {&buffer, [owner = shareWithCommands(device, std::move(parts))](Buffer*) mutable { owner.reset(); }},
      memory};
}

bool ExternalBuffer::canImport(const PhysicalDevice& device, VkExternalMemoryHandleTypeFlagBits type) {
  return canShareBuffers(device, type, VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT);
}

Ticket handOver(Device& device, Image& image, Handover direction) {
  return recordHandover(device, image,
                        VkImageMemoryBarrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .image = image.handle(),
                                             .subresourceRange = image.everything()},
                        direction, VK_QUEUE_FAMILY_EXTERNAL);
}

Ticket handOver(Device& device, Buffer& buffer, Handover direction) {
  return recordHandover(
      device, buffer,
      VkBufferMemoryBarrier{
          .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, .buffer = buffer.handle(), .size = VK_WHOLE_SIZE},
      direction, buffer.otherQueueFamily());
}

}  // namespace scoria::vulkan
