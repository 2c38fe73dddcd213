#include "tests/faults/faulty_device.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>
#include <vector>

#include "tests/support/vulkan_layer.hpp"

namespace scoria::test::faulty {
namespace {

struct State {
  std::mutex mutex;
  std::optional<Shortage> shortage;
  bool struck = false;
  uint64_t heapAllocations = 0;
  std::set<std::vector<void*>> stacks;
  std::set<std::string> functions;
  std::map<VkDeviceMemory, uint64_t> allocations;
  uint64_t capacity = UINT64_MAX;
};

State& state = *new State;
std::atomic<bool> heapIsShort;
std::atomic<bool> hung;
std::atomic<Loss> loss;
std::atomic<uint32_t> upgrades;

bool isLasting() { return state.struck && state.shortage->lasts; }

/// Fails the caller, unless its stack has failed before.
bool strike() {
  std::vector<void*> stack(128);
  stack.resize(backtrace(stack.data(), stack.size()));
  if (!state.stacks.insert(stack).second) return false;
  state.struck = true;
  return true;
}

/// A shortage that is `brief` here would cost the device if it lasted.
VkResult shortageIn(const char* function, bool brief = false) {
  const std::lock_guard lock(state.mutex);
  if (!state.shortage || state.shortage->of == Shortage::Of::Heap) return VK_SUCCESS;
  if (isLasting() ? brief : !strike()) return VK_SUCCESS;
  state.functions.insert(function);
  return state.shortage->of == Shortage::Of::Host ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                  : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

bool isIn(void* code, std::string_view library) {
  dl_find_object found;
  return _dl_find_object(code, &found) == 0 &&
         std::string_view(found.dlfo_link_map->l_name).find(library) != std::string_view::npos;
}

/// The standard library's own code allocates for strings and exceptions.
bool isForScoria(void* caller) {
  if (!isIn(caller, "/libstdc++.so")) return isIn(caller, "/libscoria.so");
  std::array<void*, 12> stack{};
  backtrace(stack.data(), stack.size());
  const auto user = std::find_if(std::ranges::find(stack, caller), stack.end(),
                                 [](void* frame) { return !isIn(frame, "/libstdc++.so"); });
  return user != stack.end() && isIn(*user, "/libscoria.so");
}

/// A call that fails to create an object may leave anything in its handle, which is its last argument.
template <class... Arguments>
void scribble([[maybe_unused]] Arguments... arguments) {
  using Last = std::tuple_element_t<sizeof...(Arguments) - 1, std::tuple<Arguments...>>;
  constexpr auto isFor = []<class... Handles>() { return (std::is_same_v<Last, Handles*> || ...); };
  if constexpr (isFor
                    .template operator()<VkBuffer, VkBufferView, VkImage, VkImageView, VkSampler, VkSemaphore,
                                         VkQueryPool, VkShaderModule, VkPipelineCache, VkPipelineLayout,
                                         VkDescriptorSetLayout, VkDescriptorPool, VkCommandPool>())
    std::memset(static_cast<void*>(std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...))), 0x5a,
                sizeof(uint64_t));
}

VkResult allocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                        const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  if (const VkResult failure = shortageIn("vkAllocateMemory")) return failure;
  const std::lock_guard lock(state.mutex);
  uint64_t total = info->allocationSize;
  for (const auto& [handle, size] : state.allocations) total += size;
  if (total > state.capacity) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const VkResult result = NEXT(vkAllocateMemory)(device, info, allocator, memory);
  if (result == VK_SUCCESS) state.allocations[*memory] = info->allocationSize;
  return result;
}

void freeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(state.mutex);
  state.allocations.erase(memory);
  NEXT(vkFreeMemory)(device, memory, allocator);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  if (loss == Loss::OnSubmit) return VK_ERROR_DEVICE_LOST;
  if (const VkResult failure = shortageIn("vkQueueSubmit", true)) return failure;
  return hung ? VK_SUCCESS : NEXT(vkQueueSubmit)(queue, count, infos, fence);
}

VkResult wait(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  if (loss == Loss::OnWait) return VK_ERROR_DEVICE_LOST;
  if (loss == Loss::LargestValue) return VK_SUCCESS;
  if (const VkResult failure = shortageIn("vkWaitSemaphores", true)) return failure;
  if (!hung) return NEXT(vkWaitSemaphores)(device, info, timeout);
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return VK_TIMEOUT;
}

VkResult counterValue(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
  if (const VkResult failure = shortageIn("vkGetSemaphoreCounterValue", true)) return failure;
  const VkResult result = NEXT(vkGetSemaphoreCounterValue)(device, semaphore, value);
  if (loss == Loss::LargestValue) *value = UINT64_MAX;
  return result;
}

}  // namespace

void enable(bool isDiscrete) {
  if (isDiscrete) setenv("SCORIA_DISABLE", "unified-memory", 1);
  layer::enable();
}

void starve(Shortage shortage) {
  const std::lock_guard lock(state.mutex);
  state.shortage = shortage;
  state.struck = false;
  state.heapAllocations = 0;
  heapIsShort = shortage.of == Shortage::Of::Heap;
}

bool relent() {
  const std::lock_guard lock(state.mutex);
  state.shortage.reset();
  heapIsShort = false;
  return state.struck;
}

std::set<std::string> starvedFunctions() {
  const std::lock_guard lock(state.mutex);
  return state.functions;
}

bool heapIsShortFor(void* caller) {
  if (!heapIsShort || !isForScoria(caller)) return false;
  const std::lock_guard lock(state.mutex);
  if (!state.shortage) return false;
  // Only a translation makes more allocations than this in one call, and a sample of those must do.
  constexpr uint64_t mostTried = 200, samplePeriod = 197;
  const bool isTried = ++state.heapAllocations <= mostTried || state.heapAllocations % samplePeriod == 0;
  return isLasting() || (isTried && strike());
}

void limitMemory(uint64_t bytes) {
  const std::lock_guard lock(state.mutex);
  state.capacity = bytes;
}

void hang() { hung = true; }

void lose(Loss manner) { loss = manner; }

void upgradeDriver() { ++upgrades; }

}  // namespace scoria::test::faulty

#define ALLOCATES(name, ...)                                               \
  HOOK(name, [](auto... arguments) {                                       \
    const VkResult failure = shortageIn(#name __VA_OPT__(, ) __VA_ARGS__); \
    if (failure != VK_SUCCESS) scribble(arguments...);                     \
    return failure != VK_SUCCESS ? failure : NEXT(name)(arguments...);     \
  })

PFN_vkVoidFunction scoria::test::layer::hookFor(std::string_view name) {
  using namespace faulty;
  static const Hooks& hooks =
      *new Hooks{ALLOCATES(vkCreateDevice),
                 ALLOCATES(vkCreateBuffer),
                 ALLOCATES(vkCreateBufferView),
                 ALLOCATES(vkCreateImage),
                 ALLOCATES(vkCreateImageView),
                 ALLOCATES(vkCreateSampler),
                 ALLOCATES(vkCreateSemaphore),
                 ALLOCATES(vkCreateQueryPool),
                 ALLOCATES(vkCreateShaderModule),
                 ALLOCATES(vkCreatePipelineCache),
                 ALLOCATES(vkCreatePipelineLayout),
                 ALLOCATES(vkCreateComputePipelines),
                 ALLOCATES(vkCreateDescriptorSetLayout),
                 ALLOCATES(vkCreateDescriptorPool),
                 ALLOCATES(vkCreateCommandPool),
                 ALLOCATES(vkAllocateDescriptorSets),
                 ALLOCATES(vkAllocateCommandBuffers),
                 ALLOCATES(vkBeginCommandBuffer),
                 ALLOCATES(vkResetCommandPool),
                 ALLOCATES(vkBindBufferMemory),
                 ALLOCATES(vkBindImageMemory),
                 ALLOCATES(vkMapMemory),
                 ALLOCATES(vkGetPipelineCacheData),
                 ALLOCATES(vkGetPhysicalDeviceImageFormatProperties2),
                 ALLOCATES(vkGetQueryPoolResults, true),
                 HOOK(vkAllocateMemory, allocateMemory),
                 HOOK(vkFreeMemory, freeMemory),
                 HOOK(vkQueueSubmit, submit),
                 HOOK(vkWaitSemaphores, faulty::wait),
                 HOOK(vkGetSemaphoreCounterValue, counterValue),
                 HOOK(vkEndCommandBuffer,
                      [](auto commands) {
                        return loss == Loss::WhileRecording ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                            : NEXT(vkEndCommandBuffer)(commands);
                      }),
                 HOOK(vkGetPhysicalDeviceProperties, [](auto device, auto properties) {
                   NEXT(vkGetPhysicalDeviceProperties)(device, properties);
                   properties->driverVersion += upgrades;
                 })};
  return hooks.contains(name) ? hooks.at(name) : nullptr;
}
