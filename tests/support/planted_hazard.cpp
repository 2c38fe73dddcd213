// Writes a buffer twice with no barrier between, which a working validation layer must report.

#include <vulkan/vulkan.h>

#include <cstdio>

int main() {
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
  uint32_t count = 1;
  if (vkCreateInstance(&instanceInfo, nullptr, &instance) != VK_SUCCESS ||
      vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0) {
    std::fputs("there is no Vulkan device\n", stderr);
    return 1;
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queueInfo};
  VkDevice device = nullptr;
  vkCreateDevice(physical, &deviceInfo, nullptr, &device);

  const VkBufferCreateInfo bufferInfo{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 64, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VkBuffer buffer = nullptr;
  vkCreateBuffer(device, &bufferInfo, nullptr, &buffer);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  const VkMemoryAllocateInfo memoryInfo{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = static_cast<uint32_t>(__builtin_ctz(needs.memoryTypeBits))};
  VkDeviceMemory memory = nullptr;
  vkAllocateMemory(device, &memoryInfo, nullptr, &memory);
  vkBindBufferMemory(device, buffer, memory, 0);

  const VkCommandPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandPool pool = nullptr;
  vkCreateCommandPool(device, &poolInfo, nullptr, &pool);
  const VkCommandBufferAllocateInfo commandsInfo{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  VkCommandBuffer commands = nullptr;
  vkAllocateCommandBuffers(device, &commandsInfo, &commands);
  const VkCommandBufferBeginInfo beginInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  vkBeginCommandBuffer(commands, &beginInfo);
  vkCmdFillBuffer(commands, buffer, 0, bufferInfo.size, 1);
  vkCmdFillBuffer(commands, buffer, 0, bufferInfo.size, 2);

  vkDestroyCommandPool(device, pool, nullptr);
  vkDestroyBuffer(device, buffer, nullptr);
  vkFreeMemory(device, memory, nullptr);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}
