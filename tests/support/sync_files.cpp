// A Vulkan layer that gives semaphores sync files, for a driver that has none. Every binary semaphore is a
// timeline beneath it, and a sync file is any file that becomes readable. A call that breaks Vulkan's rules
// for them fails.

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support/vulkan_layer.hpp"

namespace scoria::test::layer {
namespace {

constexpr auto syncFile = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;

struct Binary {
  bool isExportable = false;
  bool hasSignal = false;  ///< One that nothing has taken.
  uint64_t value = 0;      ///< Of the latest signal.
  std::vector<std::jthread> relays;
};

std::mutex& mutex = *new std::mutex;
auto& binaries = *new std::map<VkSemaphore, Binary>;

VkResult listExtensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                        VkExtensionProperties* list) {
  if (list) list[--*count] = {VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, 1};
  const VkResult result = NEXT(vkEnumerateDeviceExtensionProperties)(device, layer, count, list);
  ++*count;
  return result;
}

void describe(VkPhysicalDevice, const VkPhysicalDeviceExternalSemaphoreInfo* info,
              VkExternalSemaphoreProperties* answer) {
  constexpr auto both =
      VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
  const bool isSyncFile = info->handleType == syncFile;
  answer->externalSemaphoreFeatures = isSyncFile ? both : 0;
  answer->compatibleHandleTypes = answer->exportFromImportedHandleTypes = isSyncFile ? syncFile : 0;
}

VkResult create(VkDevice device, const VkSemaphoreCreateInfo* info, const VkAllocationCallbacks* allocator,
                VkSemaphore* semaphore) {
  const auto* const more = static_cast<const VkBaseInStructure*>(info->pNext);
  if (more && more->sType == VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO)
    return NEXT(vkCreateSemaphore)(device, info, allocator, semaphore);
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  const VkResult result = NEXT(vkCreateSemaphore)(device, &timeline, allocator, semaphore);
  const std::lock_guard lock(mutex);
  binaries[*semaphore].isExportable = more && more->sType == VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO;
  return result;
}

void destroy(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(mutex);
  binaries.erase(semaphore);
  NEXT(vkDestroySemaphore)(device, semaphore, allocator);
}

VkResult importFile(VkDevice device, const VkImportSemaphoreFdInfoKHR* info) {
  if (info->handleType != syncFile || info->flags != VK_SEMAPHORE_IMPORT_TEMPORARY_BIT)
    return VK_ERROR_UNKNOWN;
  const std::lock_guard lock(mutex);
  Binary& binary = binaries.at(info->semaphore);
  binary.hasSignal = true;
  const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, info->semaphore,
                                     ++binary.value};
  binary.relays.emplace_back([device, signal, file = info->fd](const std::stop_token& stop) {
    for (pollfd readable{file, POLLIN}; file >= 0 && !stop.stop_requested() && poll(&readable, 1, 1) <= 0;) {
    }
    NEXT(vkSignalSemaphore)(device, &signal);
    if (file >= 0) close(file);
  });
  return VK_SUCCESS;
}

VkResult exportFile(VkDevice device, const VkSemaphoreGetFdInfoKHR* info, int* file) {
  const std::lock_guard lock(mutex);
  Binary& binary = binaries.at(info->semaphore);
  if (info->handleType != syncFile || !binary.isExportable || !std::exchange(binary.hasSignal, false))
    return VK_ERROR_UNKNOWN;
  *file = eventfd(0, 0);
  binary.relays.emplace_back([device, semaphore = info->semaphore, value = binary.value, own = dup(*file)] {
    const VkSemaphoreWaitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
    NEXT(vkWaitSemaphores)(device, &wait, UINT64_MAX);
    eventfd_write(own, 1);
    close(own);
  });
  return VK_SUCCESS;
}

/// Of one batch, whose only further structure gives the values of its signals.
VkResult submit(VkQueue queue, uint32_t, const VkSubmitInfo* given, VkFence fence) {
  const std::lock_guard lock(mutex);
  VkSubmitInfo info = *given;
  auto values = *static_cast<const VkTimelineSemaphoreSubmitInfo*>(info.pNext);
  std::vector<uint64_t> waits;
  for (uint32_t i = 0; i < info.waitSemaphoreCount; ++i) {
    Binary& binary = binaries.at(info.pWaitSemaphores[i]);
    if (!std::exchange(binary.hasSignal, false)) return VK_ERROR_UNKNOWN;
    waits.push_back(binary.value);
  }
  std::vector signals(values.pSignalSemaphoreValues,
                      values.pSignalSemaphoreValues + info.signalSemaphoreCount);
  for (uint32_t i = 0; i < info.signalSemaphoreCount; ++i) {
    const auto found = binaries.find(info.pSignalSemaphores[i]);
    if (found == binaries.end()) continue;
    if (std::exchange(found->second.hasSignal, true)) return VK_ERROR_UNKNOWN;
    signals[i] = ++found->second.value;
  }
  values.waitSemaphoreValueCount = info.waitSemaphoreCount;
  values.pWaitSemaphoreValues = waits.data();
  values.pSignalSemaphoreValues = signals.data();
  info.pNext = &values;
  return NEXT(vkQueueSubmit)(queue, 1, &info, fence);
}

}  // namespace

PFN_vkVoidFunction hookFor(std::string_view name) {
  static const Hooks& hooks = *new Hooks{HOOK(vkEnumerateDeviceExtensionProperties, listExtensions),
                                         HOOK(vkGetPhysicalDeviceExternalSemaphoreProperties, describe),
                                         HOOK(vkGetPhysicalDeviceExternalSemaphorePropertiesKHR, describe),
                                         HOOK(vkCreateSemaphore, create),
                                         HOOK(vkDestroySemaphore, destroy),
                                         HOOK(vkImportSemaphoreFdKHR, importFile),
                                         HOOK(vkGetSemaphoreFdKHR, exportFile),
                                         HOOK(vkQueueSubmit, submit)};
  const auto found = hooks.find(name);
  return found == hooks.end() ? nullptr : found->second;
}

}  // namespace scoria::test::layer
