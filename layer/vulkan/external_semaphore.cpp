#include "layer/vulkan/external_semaphore.hpp"

#include <poll.h>
#include <unistd.h>

#include "layer/vulkan/file_import.hpp"
#include "layer/vulkan/lifetime.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

VkExternalSemaphoreFeatureFlags featuresOf(const PhysicalDevice& device, ExternalSemaphore::Type type) {
  if (!device.hasExtension(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME)) return 0;
  const VkPhysicalDeviceExternalSemaphoreInfo info{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, .handleType = type};
  VkExternalSemaphoreProperties properties{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  vkGetPhysicalDeviceExternalSemaphoreProperties(device.handle, &info, &properties);
  return properties.externalSemaphoreFeatures;
}

}  // namespace

bool ExternalSemaphore::canExport(const PhysicalDevice& device, Type type) {
  return (featuresOf(device, type) & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

bool ExternalSemaphore::canImport(const PhysicalDevice& device, Type type) {
  return (featuresOf(device, type) & VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT) != 0;
}

std::shared_ptr<ExternalSemaphore> ExternalSemaphore::create(Device& device, Type type) {
  return shareWithCommands(device,
                           std::unique_ptr<ExternalSemaphore>(new ExternalSemaphore(device, type, true)));
}

std::shared_ptr<ExternalSemaphore> ExternalSemaphore::import(Device& device, Type type, int file) {
  std::shared_ptr<ExternalSemaphore> semaphore = shareWithCommands(
      device, std::unique_ptr<ExternalSemaphore>(new ExternalSemaphore(device, type, false)));
  const auto attempt = [&](int given) {
    const VkImportSemaphoreFdInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
        .semaphore = semaphore->handle_,
        .flags = type == syncFile ? VkSemaphoreImportFlags{VK_SEMAPHORE_IMPORT_TEMPORARY_BIT} : 0,
        .handleType = type,
        .fd = given};
    return device.calls().vkImportSemaphoreFdKHR(device.handle(), &info);
  };
  const bool imported =
      type == syncFile && file == -1 ? attempt(file) == VK_SUCCESS : importCopyOf(file, attempt);
  require(imported, CL_INVALID_VALUE, "the device cannot import the file as a semaphore of this handle type");
  if (type == syncFile) {
    semaphore->file_ = file;
  } else {
    close(file);
  }
  return semaphore;
}

ExternalSemaphore::ExternalSemaphore(Device& device, Type type, bool exportable)
    : device_(device), type_(type) {
  const VkExportSemaphoreCreateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                             .handleTypes = VkExternalSemaphoreHandleTypeFlags{type}};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                   .pNext = exportable ? &exported : nullptr};
  check(device.calls().vkCreateSemaphore(device.handle(), &info, nullptr, &handle_), "vkCreateSemaphore");
}

ExternalSemaphore::~ExternalSemaphore() {
  device_.calls().vkDestroySemaphore(device_.handle(), handle_, nullptr);
  if (file_ >= 0) close(file_);
}

int ExternalSemaphore::exportFile() const {
  const VkSemaphoreGetFdInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, .semaphore = handle_, .handleType = type_};
  int file = -1;
  check(device_.calls().vkGetSemaphoreFdKHR(device_.handle(), &info, &file), "vkGetSemaphoreFdKHR");
  return file;
}

bool ExternalSemaphore::hasSignalled() const {
  pollfd readable{file_, POLLIN};
  return file_ < 0 || poll(&readable, 1, 0) > 0;
}

}  // namespace scoria::vulkan
