#include "tests/support/vulkan_layer.hpp"

#include <dlfcn.h>
#include <vulkan/vk_layer.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace scoria::test::layer {
namespace {

VkInstance theInstance;
VkDevice theDevice;
PFN_vkGetInstanceProcAddr nextInstanceFunction;
PFN_vkGetDeviceProcAddr nextDeviceFunction;
/// As first asked for: once the instance is complete, the loader answers with the top of the chain.
auto& nextInstanceFunctions = *new std::map<std::string, PFN_vkVoidFunction>;

/// Takes this layer's link off the chain that the loader has put into a create info.
template <class Chain>
auto takeLink(const void* structures, VkStructureType type) {
  auto* chain = static_cast<Chain*>(const_cast<void*>(structures));
  while (chain->sType != type || chain->function != VK_LAYER_LINK_INFO)
    chain = static_cast<Chain*>(const_cast<void*>(chain->pNext));
  auto* const link = chain->u.pLayerInfo;
  chain->u.pLayerInfo = link->pNext;
  return link;
}

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                        VkInstance* instance) {
  nextInstanceFunction =
      takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(nextInstanceFunction(nullptr, "vkCreateInstance"));
  const VkResult result = create(info, allocator, instance);
  theInstance = *instance;
  return result;
}

VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkDevice* device) {
  nextDeviceFunction =
      takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          ->pfnNextGetDeviceProcAddr;
  const auto create =
      reinterpret_cast<PFN_vkCreateDevice>(nextInstanceFunction(theInstance, "vkCreateDevice"));
  const VkResult result = create(physical, info, allocator, device);
  theDevice = *device;
  return result;
}

PFN_vkVoidFunction hooked(std::string_view name, PFN_vkVoidFunction below) {
  const PFN_vkVoidFunction hook = below ? hookFor(name) : nullptr;
  return hook ? hook : below;
}

PFN_vkVoidFunction deviceFunction(VkDevice device, const char* name) {
  if (name == std::string_view("vkGetDeviceProcAddr"))
    return reinterpret_cast<PFN_vkVoidFunction>(deviceFunction);
  // A layer may add a function that the driver lacks.
  const PFN_vkVoidFunction hook = hookFor(name);
  return hook ? hook : nextDeviceFunction(device, name);
}

PFN_vkVoidFunction instanceFunction(VkInstance instance, const char* name) {
  static const Hooks& own =
      *new Hooks{HOOK(vkGetInstanceProcAddr, instanceFunction), HOOK(vkGetDeviceProcAddr, deviceFunction),
                 HOOK(vkCreateInstance, createInstance), HOOK(vkCreateDevice, createDevice)};
  if (own.contains(name)) return hooked(name, own.at(name));
  const PFN_vkVoidFunction below = nextInstanceFunction(instance, name);
  if (hookFor(name)) nextInstanceFunctions.try_emplace(name, below);
  return hooked(name, below);
}

void prepend(const char* variable, const std::string& element) {
  const char* rest = std::getenv(variable);
  setenv(variable, (rest ? element + ":" + rest : element).c_str(), 1);
}

}  // namespace

PFN_vkVoidFunction next(const char* name) {
  const std::string_view text = name;
  if (text == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(createDevice);
  const bool isOfInstance = text.starts_with("vkGetPhysicalDevice") || text.starts_with("vkEnumerate");
  return isOfInstance ? nextInstanceFunctions.at(name) : nextDeviceFunction(theDevice, name);
}

void enable() {
  Dl_info library;
  dladdr(reinterpret_cast<void*>(enable), &library);
  // The first of these variables makes the loader ignore the second.
  prepend(std::getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
          std::filesystem::path(library.dli_fname).parent_path());
  prepend("VK_INSTANCE_LAYERS", SCORIA_LAYER_NAME);
}

extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = instanceFunction;
  interface->pfnGetDeviceProcAddr = deviceFunction;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

}  // namespace scoria::test::layer
