#pragma once

// The kinds of file through which memory and semaphores are shared, in queries and in properties.

#include <optional>
#include <span>
#include <vector>

#include "layer/api/properties.hpp"
#include "layer/core/context.hpp"

namespace scoria::api {

inline constexpr cl_uint memoryHandleTypes[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                                CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR};
inline constexpr cl_uint semaphoreHandleTypes[] = {CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
                                                   CL_SEMAPHORE_HANDLE_SYNC_FD_KHR};

using Devices = std::span<core::Device* const>;

// The types that all of the devices support.
std::vector<cl_uint> importedMemoryTypes(Devices devices);
std::vector<cl_uint> linearImageTypes(Devices devices);
std::vector<cl_uint> importedSemaphoreTypes(Devices devices);
std::vector<cl_uint> exportedSemaphoreTypes(Devices devices);

struct ExternalHandle {
  cl_uint type;
  int file;
};

/// The one property of any of these types, if there is one.
std::optional<ExternalHandle> checkedHandle(const PropertyList& properties, std::span<const cl_uint> types);
/// The devices that a property lists; all of the context's if there is no such property.
std::vector<core::Device*> checkedDevices(std::optional<std::span<const cl_properties>> listed,
                                          const core::Context& context);

}  // namespace scoria::api
