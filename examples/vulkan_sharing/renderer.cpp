#include "renderer.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr auto memoryHandle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto semaphoreHandle = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkImageSubresourceRange wholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkPipelineStageFlags anyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkAccessFlags anyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

void check(VkResult result, const char* action) {
  if (result < VK_SUCCESS)
    throw std::runtime_error(std::string("Vulkan cannot ") + action + ": error " + std::to_string(result));
}

VkCommandBuffer begin(VkCommandBuffer commands) {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &info), "record commands");
  return commands;
}

VkImageMemoryBarrier imageBarrier(VkImage image, VkImageLayout before, uint32_t from, uint32_t to) {
  return {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          nullptr,
          anyAccess,
          anyAccess,
          before,
          VK_IMAGE_LAYOUT_GENERAL,
          from,
          to,
          image,
          wholeImage};
}

}  // namespace

Renderer::Renderer(const Uuid& device, const Uuid& driver, bool withSemaphores) {
  createDevice(device, driver, withSemaphores);
  createSharedBuffer();
  createStagingBuffer();
  createImage();
  if (withSemaphores) {
    produced_ = createSemaphore();
    processed_ = createSemaphore();
  }
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family_};
  check(vkCreateCommandPool(device_, &pool, nullptr, &pool_), "create a command pool");
  const VkCommandBufferAllocateInfo two{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 2};
  check(vkAllocateCommandBuffers(device_, &two, commands_.data()), "allocate command buffers");
}

Renderer::~Renderer() {
  vkDeviceWaitIdle(device_);
  vkDestroyCommandPool(device_, pool_, nullptr);
  for (VkSemaphore semaphore : {produced_, processed_}) vkDestroySemaphore(device_, semaphore, nullptr);
  for (VkBuffer buffer : {shared_, staging_}) vkDestroyBuffer(device_, buffer, nullptr);
  vkDestroyImage(device_, image_, nullptr);
  for (VkDeviceMemory memory : {sharedMemory_, stagingMemory_, imageMemory_})
    vkFreeMemory(device_, memory, nullptr);
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Renderer::createDevice(const Uuid& device, const Uuid& driver, bool withSemaphores) {
  const VkApplicationInfo about{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo start{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &about};
  check(vkCreateInstance(&start, nullptr, &instance_), "start");
  uint32_t count = 64;
  std::vector<VkPhysicalDevice> all(count);
  check(vkEnumeratePhysicalDevices(instance_, &count, all.data()), "list its devices");
  for (VkPhysicalDevice candidate : std::span(all).first(count)) {
    VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
    vkGetPhysicalDeviceProperties2(candidate, &properties);
    if (std::ranges::equal(identity.deviceUUID, device) && std::ranges::equal(identity.driverUUID, driver))
      physical_ = candidate;
  }
  if (!physical_) throw std::runtime_error("Vulkan does not have the OpenCL device");

  std::vector<VkQueueFamilyProperties> families(count = 64);
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  while (family_ + 1 < count && (families[family_].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family_;
  const float priority = 1;
  const VkDeviceQueueCreateInfo oneQueue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
  const char* const extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                    VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
  const VkPhysicalDeviceVulkan12Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = VK_TRUE};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &oneQueue,
                                .enabledExtensionCount = withSemaphores ? 2U : 1U,
                                .ppEnabledExtensionNames = extensions};
  check(vkCreateDevice(physical_, &info, nullptr, &device_), "open the device");
  vkGetDeviceQueue(device_, family_, 0, &queue_);
}

VkDeviceMemory Renderer::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                                  const void* chain) const {
  VkPhysicalDeviceMemoryProperties types;
  vkGetPhysicalDeviceMemoryProperties(physical_, &types);
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, chain, needs.size};
  // Vulkan promises a type with each set of flags that is asked for here.
  uint32_t& type = info.memoryTypeIndex;
  while ((needs.memoryTypeBits >> type & 1) == 0 || (types.memoryTypes[type].propertyFlags & flags) != flags)
    ++type;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check(vkAllocateMemory(device_, &info, nullptr, &memory), "allocate memory");
  return memory;
}

/// Usage and dedication are those that docs/vulkan-sharing.md asks for.
void Renderer::createSharedBuffer() {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  nullptr, memoryHandle};
  const VkBufferCreateInfo info{
      VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, 0, bufferBytes,
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
          VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  check(vkCreateBuffer(device_, &info, nullptr, &shared_), "create a buffer");
  const VkBufferMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                                shared_};
  VkMemoryDedicatedRequirements wish{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
  VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &wish};
  vkGetBufferMemoryRequirements2(device_, &subject, &needs);
  const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .buffer = shared_};
  const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                            wish.requiresDedicatedAllocation ? &dedicated : nullptr,
                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &addressed,
                                            memoryHandle};
  sharedMemory_ = allocate(needs.memoryRequirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exported);
  check(vkBindBufferMemory(device_, shared_, sharedMemory_, 0), "bind a buffer");
}

void Renderer::createStagingBuffer() {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bufferBytes + imageBytes,
                                VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  check(vkCreateBuffer(device_, &info, nullptr, &staging_), "create a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, staging_, &needs);
  stagingMemory_ =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, nullptr);
  check(vkBindBufferMemory(device_, staging_, stagingMemory_, 0), "bind a buffer");
  void* bytes = nullptr;
  check(vkMapMemory(device_, stagingMemory_, 0, VK_WHOLE_SIZE, 0, &bytes), "map memory");
  mapped_ = static_cast<float*>(bytes);
}

/// Tiling, usage and dedication are those that docs/vulkan-sharing.md asks for.
void Renderer::createImage() {
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 memoryHandle};
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .pNext = &external,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                               .extent = {side, side, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .tiling = VK_IMAGE_TILING_OPTIMAL,
                               .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  check(vkCreateImage(device_, &info, nullptr, &image_), "create an image");
  const VkImageMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                               image_};
  VkMemoryDedicatedRequirements wish{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
  VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &wish};
  vkGetImageMemoryRequirements2(device_, &subject, &needs);
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr,
                                                image_};
  const bool isDedicated = wish.prefersDedicatedAllocation || wish.requiresDedicatedAllocation;
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            isDedicated ? &dedicated : nullptr, memoryHandle};
  imageMemory_ = allocate(needs.memoryRequirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exported);
  check(vkBindImageMemory(device_, image_, imageMemory_, 0), "bind an image");
}

VkSemaphore Renderer::createSemaphore() const {
  const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                             semaphoreHandle};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported};
  VkSemaphore semaphore = VK_NULL_HANDLE;
  check(vkCreateSemaphore(device_, &info, nullptr, &semaphore), "create a semaphore");
  return semaphore;
}

int Renderer::exportMemory(VkDeviceMemory memory) const {
  const auto get = reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(device_, "vkGetMemoryFdKHR"));
  const VkMemoryGetFdInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory, memoryHandle};
  int file = -1;
  check(get(device_, &info, &file), "export memory");
  return file;
}

int Renderer::exportSemaphore(VkSemaphore semaphore) const {
  const auto get =
      reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(vkGetDeviceProcAddr(device_, "vkGetSemaphoreFdKHR"));
  const VkSemaphoreGetFdInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore,
                                     semaphoreHandle};
  int file = -1;
  check(get(device_, &info, &file), "export a semaphore");
  return file;
}

void Renderer::handOver(VkCommandBuffer commands, uint32_t from, uint32_t to) const {
  const VkBufferMemoryBarrier buffer{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     nullptr,
                                     anyAccess,
                                     anyAccess,
                                     from,
                                     to,
                                     shared_,
                                     0,
                                     VK_WHOLE_SIZE};
  const VkImageMemoryBarrier image = imageBarrier(image_, VK_IMAGE_LAYOUT_GENERAL, from, to);
  vkCmdPipelineBarrier(commands, anyStage, anyStage, 0, 0, nullptr, 1, &buffer, 1, &image);
}

void Renderer::submit(VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal) const {
  check(vkEndCommandBuffer(commands), "record commands");
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          nullptr,
                          wait ? 1U : 0U,
                          &wait,
                          &anyStage,
                          1,
                          &commands,
                          signal ? 1U : 0U,
                          &signal};
  check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submit commands");
  if (!signal) check(vkQueueWaitIdle(queue_), "finish its commands");
}

void Renderer::produce(std::span<const float> values, const std::array<float, 4>& colour) {
  std::ranges::copy(values, mapped_);
  VkCommandBuffer commands = begin(commands_[0]);
  const VkImageMemoryBarrier fresh = imageBarrier(image_, VK_IMAGE_LAYOUT_UNDEFINED, family_, family_);
  vkCmdPipelineBarrier(commands, anyStage, anyStage, 0, 0, nullptr, 0, nullptr, 1, &fresh);
  const VkClearColorValue clear{{colour[0], colour[1], colour[2], colour[3]}};
  vkCmdClearColorImage(commands, image_, VK_IMAGE_LAYOUT_GENERAL, &clear, 1, &wholeImage);
  const VkBufferCopy all{0, 0, bufferBytes};
  vkCmdCopyBuffer(commands, staging_, shared_, 1, &all);
  handOver(commands, family_, VK_QUEUE_FAMILY_EXTERNAL);
  submit(commands, VK_NULL_HANDLE, produced_);
}

std::span<const float> Renderer::consume() {
  VkCommandBuffer commands = begin(commands_[1]);
  handOver(commands, VK_QUEUE_FAMILY_EXTERNAL, family_);
  const VkBufferCopy all{0, 0, bufferBytes};
  vkCmdCopyBuffer(commands, shared_, staging_, 1, &all);
  const VkBufferImageCopy rows{bufferBytes, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {side, side, 1}};
  vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, staging_, 1, &rows);
  const VkMemoryBarrier forHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &forHost,
                       0, nullptr, 0, nullptr);
  submit(commands, processed_, VK_NULL_HANDLE);
  return {mapped_, (bufferBytes + imageBytes) / sizeof(float)};
}
