#include "layer/vulkan/physical_device.hpp"

#include <algorithm>
#include <charconv>
#include <thread>

#include "layer/base/settings.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/features.hpp"
#include "layer/vulkan/result.hpp"
#include "layer/vulkan/simulation.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::vulkan {
namespace {

/// More would go unused: parameters beyond it spill.
constexpr uint32_t mostPushConstantBytes = 256;

/// The list that a Vulkan function gives when it is asked twice, first for the length.
template <class T, class Query>
std::vector<T> enumerate(Query query) {
  uint32_t count = 0;
  query(&count, nullptr);
  std::vector<T> items(count);
  query(&count, items.data());
  items.resize(count);
  return items;
}

/// Before Mesa 25, lavapipe ends every loop after 65,535 iterations. No feature or limit says so.
bool truncatesLoops(const VkPhysicalDeviceVulkan12Properties& driver) {
  constexpr std::string_view prefix = "Mesa ";
  const std::string_view info = driver.driverInfo;
  if (driver.driverID != VK_DRIVER_ID_MESA_LLVMPIPE || !info.starts_with(prefix)) return false;
  unsigned major = 0;
  std::from_chars(info.data() + prefix.size(), info.data() + info.size(), major);
  return major < 25;
}

/// A family without graphics is spared the desktop's time limit, and does not hold the desktop up.
bool chooseQueueFamily(PhysicalDevice& device) {
  const auto families = enumerate<VkQueueFamilyProperties>([&](uint32_t* count, auto items) {
    vkGetPhysicalDeviceQueueFamilyProperties(device.handle, count, items);
  });
  const auto merit = [](const VkQueueFamilyProperties& family) {
    if ((family.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) return 0;
    return (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 ? 1 : 2;
  };
  const auto best = std::ranges::max_element(families, {}, merit);
  if (best == families.end() || merit(*best) == 0) return false;
  device.queueFamily = best - families.begin();
  device.timestampBits = best->timestampValidBits;
  return true;
}

void describeMemory(PhysicalDevice& device) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device.handle, &memory);
  const auto largestHeap = [&](VkMemoryPropertyFlags flags) {
    uint64_t largest = 0;
    for (const VkMemoryType& type : std::span(memory.memoryTypes, memory.memoryTypeCount)) {
      if ((type.propertyFlags & flags) == flags)
        largest = std::max(largest, memory.memoryHeaps[type.heapIndex].size);
    }
    return largest;
  };
  device.memoryBytes = largestHeap(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  const bool reachable =
      largestHeap(windowMemoryFlags) == device.memoryBytes && !settings().disables("unified-memory");
  device.unifiedMemory = reachable && largestHeap(unifiedMemoryFlags) == device.memoryBytes &&
                         device.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU &&
                         !settings().disables("cached-memory");
  device.memoryWindow = reachable && !device.unifiedMemory;
}

/// The properties that extensions add; zero where the device lacks the extension.
struct ExtendedProperties {
  VkPhysicalDeviceMaintenance4Properties maintenance4{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlProperties subgroupSize{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV multiprocessors{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCoreProperties2AMD computeUnits{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
  VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM cores{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_PROPERTIES_ARM};
};

ExtendedProperties queryProperties(PhysicalDevice& device) {
  ExtendedProperties extended;
  VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  device.properties11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  device.properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  chain(head, device.properties11);
  chain(head, device.properties12);
  const auto offer = [&](const char* extension, auto& structure) {
    if (device.hasExtension(extension)) chain(head, structure);
  };
  offer(VK_KHR_MAINTENANCE_4_EXTENSION_NAME, extended.maintenance4);
  offer(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, extended.subgroupSize);
  offer(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME, extended.multiprocessors);
  offer(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME, extended.computeUnits);
  offer(VK_ARM_SHADER_CORE_BUILTINS_EXTENSION_NAME, extended.cores);
  vkGetPhysicalDeviceProperties2(device.handle, &head);
  device.properties12.pNext = nullptr;
  return extended;
}

/// Fills in the description, and tells why the device is of no use, if so.
const char* describe(PhysicalDevice& device) {
  vkGetPhysicalDeviceProperties(device.handle, &device.properties);
  if (device.properties.apiVersion < VK_API_VERSION_1_2) return "it lacks Vulkan 1.2";
  device.extensions = enumerate<VkExtensionProperties>([&](uint32_t* count, auto items) {
    check(vkEnumerateDeviceExtensionProperties(device.handle, nullptr, count, items),
          "vkEnumerateDeviceExtensionProperties");
  });
  const ExtendedProperties extended = queryProperties(device);
  lowerLimits(device);
  Features features;
  features.query(device);

  device.target.features = features.targetFeatures(device);
  device.target.subgroupSize = device.properties11.subgroupSize;
  device.target.pushConstantBytes =
      std::min(device.properties.limits.maxPushConstantsSize, mostPushConstantBytes);
  device.maintenance4 = features.maintenance4.maintenance4;
  device.subgroupSizeControl =
      device.target.has(translator::Feature::Subgroups) && features.subgroupSize.subgroupSizeControl &&
      features.subgroupSize.computeFullSubgroups &&
      (extended.subgroupSize.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  device.mostSizedSubgroups = extended.subgroupSize.maxComputeWorkgroupSubgroups;
  device.computeUnits =
      std::max({1U, extended.multiprocessors.shaderSMCount, extended.computeUnits.activeComputeUnitCount,
                extended.cores.shaderCoreCount, device.isCpu() ? std::thread::hardware_concurrency() : 0});

  describeMemory(device);
  device.maxBufferBytes = std::min({device.memoryBytes, device.properties11.maxMemoryAllocationSize,
                                    device.maintenance4 ? extended.maintenance4.maxBufferSize : UINT64_MAX});
  device.maxBufferBytes -= device.maxBufferBytes % Buffer::alignment;

  if (truncatesLoops(device.properties12)) {
    return "lavapipe before Mesa 25 silently ends every loop after 65,535 iterations";
  }
  if (!features.core12.bufferDeviceAddress) return "it lacks buffer device addresses";
  if (!features.core12.timelineSemaphore) return "it lacks timeline semaphores";
  if (!chooseQueueFamily(device)) return "it has no compute queue";
  return "";
}

struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  std::vector<PhysicalDevice> devices;
  std::string problem;

  Instance() {
    const TraceSpan span("start", "find the devices");
    reportUnknownNames();
    try {
      start();
    } catch (const Error& error) {
      problem = error.what();
      devices.clear();
    }
  }

  void start() {
    require(volkInitialize() == VK_SUCCESS, CL_DEVICE_NOT_FOUND, "the Vulkan loader is not installed");
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pEngineName = "Scoria",
                                        .apiVersion = VK_API_VERSION_1_2};
    // The loader itself provides it.
    const char* const naming = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &naming};
    const VkResult created = vkCreateInstance(&info, nullptr, &handle);
    require(created != VK_ERROR_INCOMPATIBLE_DRIVER, CL_DEVICE_NOT_FOUND, "no Vulkan driver is installed");
    check(created, "vkCreateInstance");
    volkLoadInstanceOnly(handle);

    for (VkPhysicalDevice physical : enumerate<VkPhysicalDevice>([&](uint32_t* count, auto items) {
           check(vkEnumeratePhysicalDevices(handle, count, items), "vkEnumeratePhysicalDevices");
         })) {
      PhysicalDevice& device = devices.emplace_back();
      device.handle = physical;
      device.problem = describe(device);
    }
  }
};

/// Never destroyed: applications release OpenCL objects from their own static destructors.
const Instance& theInstance() {
  static const Instance* const instance = new Instance;
  return *instance;
}

}  // namespace

bool PhysicalDevice::hasExtension(std::string_view name) const {
  return std::ranges::any_of(
      extensions, [&](const VkExtensionProperties& extension) { return name == extension.extensionName; });
}

std::span<const PhysicalDevice> physicalDevices() { return theInstance().devices; }

const std::string& instanceProblem() { return theInstance().problem; }

VkInstance instance() { return theInstance().handle; }

}  // namespace scoria::vulkan
