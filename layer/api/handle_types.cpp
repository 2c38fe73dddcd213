#include "layer/api/handle_types.hpp"

#include "layer/api/lists.hpp"
#include "layer/core/imported_memory.hpp"
#include "layer/core/semaphore.hpp"

namespace scoria::api {
namespace {

std::vector<cl_uint> commonTypes(Devices devices, std::span<const cl_uint> types,
                                 bool (*supports)(const core::Device&, cl_uint)) {
  std::vector<cl_uint> common;
  for (const cl_uint type : types) {
    const auto has = [&](const core::Device* device) { return supports(*device, type); };
    if (!devices.empty() && std::ranges::all_of(devices, has)) common.push_back(type);
  }
  return common;
}

}  // namespace

std::vector<cl_uint> importedMemoryTypes(Devices devices) {
  return commonTypes(devices, memoryHandleTypes, core::canImportMemory);
}

std::vector<cl_uint> linearImageTypes(Devices devices) {
  constexpr cl_uint linear[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR};
  return commonTypes(devices, linear, core::canImportMemory);
}

std::vector<cl_uint> importedSemaphoreTypes(Devices devices) {
  return commonTypes(devices, semaphoreHandleTypes, core::Semaphore::canImport);
}

std::vector<cl_uint> exportedSemaphoreTypes(Devices devices) {
  return commonTypes(devices, semaphoreHandleTypes, core::Semaphore::canExport);
}

std::optional<ExternalHandle> checkedHandle(const PropertyList& properties, std::span<const cl_uint> types) {
  std::optional<ExternalHandle> handle;
  for (const cl_uint type : types) {
    const std::optional<cl_properties> file = properties.value(type);
    if (!file) continue;
    require(!handle, CL_INVALID_PROPERTY, "the properties have more than one external handle");
    handle = {type, static_cast<int>(*file)};
  }
  return handle;
}

std::vector<core::Device*> checkedDevices(std::optional<std::span<const cl_properties>> listed,
                                          const core::Context& context) {
  if (!listed) return {context.devices().begin(), context.devices().end()};
  std::vector<core::Device*> devices;
  for (const cl_properties handle : *listed)
    devices.push_back(&checkedAmong(reinterpret_cast<cl_device_id>(handle), context.devices()));
  return devices;
}

}  // namespace scoria::api
