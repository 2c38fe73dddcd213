#include "layer/core/platform.hpp"

#include <algorithm>
#include <mutex>

#include "layer/api/dispatch.hpp"
#include "layer/api/extensions.hpp"
#include "layer/api/handle_types.hpp"
#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"
#include "layer/core/profile.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Platform;

[[gnu::visibility("default")]] cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms,
                                                             cl_uint* countOut) {
  return clGetPlatformIDs(capacity, platforms, countOut);
}

[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  return extensionFunction(name);
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id handle, cl_platform_info name,
                                                        size_t size, void* value, size_t* sizeOut) {
  return guarded([&] {
    const Devices devices = handle ? checked<Platform>(handle).devices() : Devices();
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_PLATFORM_PROFILE:
        return reply.text(core::profileName(std::ranges::all_of(
            Platform::instance().devices(),
            [](const core::Device* device) { return core::isEmbedded(device->physical()); })));
      case CL_PLATFORM_VERSION: return reply.text(versionText(platformVersion));
      case CL_PLATFORM_NUMERIC_VERSION: return reply.value<cl_version>(platformVersion);
      case CL_PLATFORM_NAME:
      case CL_PLATFORM_VENDOR: return reply.text("Scoria");
      case CL_PLATFORM_EXTENSIONS: return reply.text(joinNames(commonExtensions(devices)));
      case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return reply.array(commonExtensions(devices));
      case CL_PLATFORM_HOST_TIMER_RESOLUTION: return reply.value<cl_ulong>(1);
      case CL_PLATFORM_ICD_SUFFIX_KHR: return reply.text("SCORIA");
      case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
        return reply.value<cl_semaphore_type_khr>(CL_SEMAPHORE_TYPE_BINARY_KHR);
      case CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: return reply.array(importedSemaphoreTypes(devices));
      case CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: return reply.array(exportedSemaphoreTypes(devices));
      case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return reply.array(importedMemoryTypes(devices));
      default: InfoReply::unknown();
    }
  });
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* countOut) {
  return guarded([&] {
    const ListReply reply(capacity, platforms, countOut);
    static std::once_flag started;
    std::call_once(started, [] { core::icdDispatch = dispatchTable(); });
    // Many programs take the first platform, or stop at one that has no devices.
    require(!Platform::instance().devices().empty(), CL_PLATFORM_NOT_FOUND_KHR,
            "there is no usable Vulkan device; `scoria info` says why");
    reply.give(std::array{Platform::instance().handle()});
  });
}

cl_int clGetDeviceIDs(cl_platform_id handle, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* countOut) {
  return guarded([&] {
    const Platform& platform = handle ? checked<Platform>(handle) : Platform::instance();
    const ListReply reply(capacity, devices, countOut);
    reply.give(handlesOf(platform.devicesOfType(type)));
  });
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id handle, const char* name) {
  return Platform::isValid(handle) ? extensionFunction(name) : nullptr;
}

// Unloading is a hint. The compiler is another process, and takes none of the application's memory.
cl_int clUnloadCompiler() { return CL_SUCCESS; }

cl_int clUnloadPlatformCompiler(cl_platform_id handle) {
  return guarded([&] { checked<Platform>(handle); });
}
