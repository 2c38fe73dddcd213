#include "layer/api/extensions.hpp"

#include <algorithm>

#include "layer/api/handle_types.hpp"
#include "layer/api/recent_names.hpp"
#include "layer/core/profile.hpp"
#include "layer/vulkan/physical_device.hpp"
#include "translator/frontend/language.hpp"

#include <CL/cl_gl.h>

namespace scoria::api {
namespace {

struct HostExtension {
  std::string_view name;
  cl_version version = CL_MAKE_VERSION(1, 0, 0);
};

constexpr HostExtension hostExtensions[] = {
    {"cl_khr_icd"},
    {"cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 8)},
    {"cl_khr_command_buffer_mutable_dispatch", CL_MAKE_VERSION(0, 9, 5)},
    {"cl_khr_create_command_queue"},
    {"cl_khr_device_uuid"},
    {"cl_khr_extended_versioning"},
    {"cl_khr_gl_event"},
    {"cl_khr_gl_sharing"},
    {"cl_khr_il_program"},
    {"cl_khr_image2d_from_buffer"},
    {"cl_khr_semaphore"},
    {"cl_khr_suggested_local_work_size"},
    {"cl_khr_spirv_linkonce_odr"},
    {"cl_khr_spirv_no_integer_wrap_decoration"},
    {"cl_khr_spirv_queries"},
    {"cl_ext_buffer_device_address", CL_MAKE_VERSION(1, 0, 2)},
    {"cl_ext_cxx_for_opencl"},
};

/// Each is there if the devices support that type of file.
constexpr std::pair<cl_uint, std::string_view> handleExtensions[] = {
    {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, "cl_khr_external_memory_opaque_fd"},
    {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, "cl_khr_external_memory_dma_buf"},
    {CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, "cl_khr_external_semaphore_opaque_fd"},
    {CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, "cl_khr_external_semaphore_sync_fd"},
};

void appendSharing(std::vector<cl_name_version>& list, std::string_view family,
                   std::span<const cl_uint> types) {
  if (!types.empty()) list.emplace_back(nameVersion(family, 0, 0)).version = CL_MAKE_VERSION(1, 0, 1);
  for (const auto& [type, name] : handleExtensions) {
    if (std::ranges::count(types, type) != 0) list.push_back(nameVersion(name, 1, 0));
  }
}

void append(std::vector<cl_name_version>& list, std::span<const frontend::LanguageItem> items) {
  for (const frontend::LanguageItem& item : items)
    list.push_back(nameVersion(item.name, item.major, item.minor));
}

}  // namespace

cl_version deviceVersion(const core::Device& device) {
  return frontend::isOpenCl31(device.physical().target) ? platformVersion : CL_MAKE_VERSION(3, 0, 0);
}

std::string versionText(cl_version version) {
  return "OpenCL " + std::to_string(CL_VERSION_MAJOR(version)) + '.' +
         std::to_string(CL_VERSION_MINOR(version)) + " Scoria " SCORIA_VERSION;
}

cl_name_version nameVersion(std::string_view name, uint32_t major, uint32_t minor) {
  cl_name_version item{.version = CL_MAKE_VERSION(major, minor, 0)};
  name.copy(item.name, sizeof item.name - 1);
  return item;
}

std::vector<cl_name_version> commonExtensions(std::span<core::Device* const> devices) {
  std::vector<cl_name_version> list;
  for (const auto& [name, version] : hostExtensions)
    list.emplace_back(nameVersion(name, 0, 0)).version = version;
  appendSharing(list, "cl_khr_external_memory", importedMemoryTypes(devices));
  appendSharing(list, "cl_khr_external_semaphore", importedSemaphoreTypes(devices));
  return list;
}

std::vector<cl_name_version> deviceExtensions(core::Device& device) {
  std::vector<cl_name_version> list = commonExtensions(std::array{&device});
  append(list, frontend::languageExtensions(device.expectedTarget()));
  if (core::isEmbedded(device.physical())) {
    for (const std::string_view name : core::embeddedExtensions) list.push_back(nameVersion(name, 1, 0));
  }
  return list;
}

std::vector<cl_name_version> languageFeatures(const core::Device& device) {
  std::vector<cl_name_version> list;
  append(list, frontend::languageFeatures(device.expectedTarget()));
  return list;
}

std::string joinNames(std::span<const cl_name_version> items) {
  std::string text;
  for (const cl_name_version& item : items) text.append(text.empty() ? "" : " ").append(item.name);
  return text;
}

void* extensionFunction(const char* name) {
#define FUNCTION(name)                   \
  {                                      \
    #name, reinterpret_cast<void*>(name) \
  }
  const std::pair<std::string_view, void*> functions[] = {
      FUNCTION(clIcdGetPlatformIDsKHR),
      // Some loaders look for this one here too.
      FUNCTION(clGetPlatformInfo),
      {"clCreateCommandQueueWithPropertiesKHR", reinterpret_cast<void*>(clCreateCommandQueueWithProperties)},
      {"clCreateProgramWithILKHR", reinterpret_cast<void*>(clCreateProgramWithIL)},
      FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR),
      FUNCTION(clGetGLContextInfoKHR),
      FUNCTION(clCreateFromGLBuffer),
      FUNCTION(clCreateFromGLTexture),
      FUNCTION(clCreateFromGLTexture2D),
      FUNCTION(clCreateFromGLTexture3D),
      FUNCTION(clCreateFromGLRenderbuffer),
      FUNCTION(clGetGLObjectInfo),
      FUNCTION(clGetGLTextureInfo),
      FUNCTION(clEnqueueAcquireGLObjects),
      FUNCTION(clEnqueueReleaseGLObjects),
      FUNCTION(clCreateEventFromGLsyncKHR),
      FUNCTION(clSetKernelArgDevicePointerEXT),
      FUNCTION(clCreateCommandBufferKHR),
      FUNCTION(clRetainCommandBufferKHR),
      FUNCTION(clReleaseCommandBufferKHR),
      FUNCTION(clFinalizeCommandBufferKHR),
      FUNCTION(clEnqueueCommandBufferKHR),
      FUNCTION(clGetCommandBufferInfoKHR),
      FUNCTION(clCommandBarrierWithWaitListKHR),
      FUNCTION(clCommandCopyBufferKHR),
      FUNCTION(clCommandCopyBufferRectKHR),
      FUNCTION(clCommandFillBufferKHR),
      FUNCTION(clCommandCopyImageKHR),
      FUNCTION(clCommandCopyBufferToImageKHR),
      FUNCTION(clCommandCopyImageToBufferKHR),
      FUNCTION(clCommandFillImageKHR),
      FUNCTION(clCommandSVMMemcpyKHR),
      FUNCTION(clCommandSVMMemFillKHR),
      FUNCTION(clCommandNDRangeKernelKHR),
      FUNCTION(clUpdateMutableCommandsKHR),
      FUNCTION(clGetMutableCommandInfoKHR),
      FUNCTION(clCreateSemaphoreWithPropertiesKHR),
      FUNCTION(clRetainSemaphoreKHR),
      FUNCTION(clReleaseSemaphoreKHR),
      FUNCTION(clEnqueueSignalSemaphoresKHR),
      FUNCTION(clEnqueueWaitSemaphoresKHR),
      FUNCTION(clGetSemaphoreInfoKHR),
      FUNCTION(clGetSemaphoreHandleForTypeKHR),
      FUNCTION(clReImportSemaphoreSyncFdKHR),
      FUNCTION(clEnqueueAcquireExternalMemObjectsKHR),
      FUNCTION(clEnqueueReleaseExternalMemObjectsKHR),
  };
#undef FUNCTION
  for (const auto& [known, function] : functions) {
    if (name && known == name) return function;
  }
  return nullptr;
}

}  // namespace scoria::api
