#include "compute.hpp"

#include <cstring>
#include <map>
#include <stdexcept>

namespace {

void check(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

uint32_t computeFamily(VkPhysicalDevice device) {
  VkQueueFamilyProperties families[16];
  uint32_t count = std::size(families);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
  for (uint32_t i = 0; i < count; ++i) {
    if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) return i;
  }
  throw std::runtime_error("the device has no compute queue");
}

uint32_t mappableType(VkPhysicalDevice device, uint32_t allowed) {
  constexpr VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
    if ((allowed >> i & 1) && (memory.memoryTypes[i].propertyFlags & wanted) == wanted) return i;
  }
  throw std::runtime_error("the device has no memory that the host can map");
}

}  // namespace

Compute::Compute(const std::vector<std::string>& features) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
  check(vkCreateInstance(&instance, nullptr, &instance_));
  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance_, &count, &physical_));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");
  family_ = computeFamily(physical_);

  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  const std::map<std::string, VkBool32*> flags = {
      {"shaderInt16", &core.features.shaderInt16},
      {"shaderInt64", &core.features.shaderInt64},
      {"shaderFloat64", &core.features.shaderFloat64},
      {"storageBuffer16BitAccess", &v11.storageBuffer16BitAccess},
      {"storageBuffer8BitAccess", &v12.storageBuffer8BitAccess},
      {"shaderInt8", &v12.shaderInt8},
      {"shaderFloat16", &v12.shaderFloat16},
      {"bufferDeviceAddress", &v12.bufferDeviceAddress},
      {"scalarBlockLayout", &v12.scalarBlockLayout},
      {"vulkanMemoryModel", &v12.vulkanMemoryModel},
      {"vulkanMemoryModelDeviceScope", &v12.vulkanMemoryModelDeviceScope}};
  for (const std::string& name : features) {
    if (!flags.contains(name)) throw std::runtime_error("this example does not know the feature " + name);
    *flags.at(name) = VK_TRUE;
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &core,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue};
  check(vkCreateDevice(physical_, &device, nullptr, &device_));
}

Compute::~Compute() {
  for (const Buffer& buffer : buffers_) {
    vkDestroyBuffer(device_, buffer.handle, nullptr);
    vkFreeMemory(device_, buffer.memory, nullptr);
  }
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

Compute::Buffer Compute::createBuffer(size_t size) {
  Buffer& buffer = buffers_.emplace_back();
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  check(vkCreateBuffer(device_, &info, nullptr, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer.handle, &needs);
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressable, needs.size,
                                        mappableType(physical_, needs.memoryTypeBits)};
  check(vkAllocateMemory(device_, &allocation, nullptr, &buffer.memory));
  check(vkBindBufferMemory(device_, buffer.handle, buffer.memory, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device_, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  buffer.bytes = static_cast<std::byte*>(std::memset(mapped, 0, size));
  const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          buffer.handle};
  buffer.address = vkGetBufferDeviceAddress(device_, &address);
  return buffer;
}

void Compute::run(std::span<const uint32_t> spirv, const char* entryPoint,
                  std::span<const uint32_t> constants, std::span<const std::byte> pushConstants,
                  uint32_t groups) {
  VkShaderModule module;
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = spirv.size_bytes(),
                                      .pCode = spirv.data()};
  check(vkCreateShaderModule(device_, &code, nullptr, &module));

  VkPipelineLayout layout;
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                  static_cast<uint32_t>(pushConstants.size())};
  const VkPipelineLayoutCreateInfo ranges{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
  check(vkCreatePipelineLayout(device_, &ranges, nullptr, &layout));

  std::vector<VkSpecializationMapEntry> entries;
  for (uint32_t id = 0; id < constants.size(); ++id) entries.push_back({id, 4 * id, 4});
  const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                            constants.size_bytes(), constants.data()};
  const VkComputePipelineCreateInfo stage{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                module, entryPoint, &specialization},
      .layout = layout};
  VkPipeline pipeline;
  check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &stage, nullptr, &pipeline));

  VkCommandPool pool;
  const VkCommandPoolCreateInfo family{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = family_};
  check(vkCreateCommandPool(device_, &family, nullptr, &pool));
  VkCommandBuffer commands;
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &one, &commands));

  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, pushConstants.data());
  vkCmdDispatch(commands, groups, 1, 1);
  const VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &toHost, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(device_, family_, 0, &queue);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue));

  vkDestroyCommandPool(device_, pool, nullptr);
  vkDestroyPipeline(device_, pipeline, nullptr);
  vkDestroyPipelineLayout(device_, layout, nullptr);
  vkDestroyShaderModule(device_, module, nullptr);
}
