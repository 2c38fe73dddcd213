#include "layer/api/extensions.hpp"

#include "layer/core/profile.hpp"
#include "layer/vulkan/physical_device.hpp"
#include "translator/frontend/language.hpp"

#include <CL/cl_gl.h>

namespace scoria::api {
namespace {

constexpr frontend::LanguageItem hostExtensions[] = {
    {"cl_khr_icd"},
    {"cl_khr_create_command_queue"},
    {"cl_khr_device_uuid"},
    {"cl_khr_extended_versioning"},
    {"cl_khr_gl_event"},
    {"cl_khr_gl_sharing"},
    {"cl_khr_il_program"},
    {"cl_khr_image2d_from_buffer"},
    {"cl_khr_suggested_local_work_size"},
    {"cl_khr_spirv_linkonce_odr"},
    {"cl_khr_spirv_no_integer_wrap_decoration"},
    {"cl_khr_spirv_queries"},
    {"cl_ext_cxx_for_opencl"},
};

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

std::vector<cl_name_version> platformExtensions() {
  std::vector<cl_name_version> list;
  append(list, hostExtensions);
  return list;
}

std::vector<cl_name_version> deviceExtensions(const core::Device& device) {
  std::vector<cl_name_version> list = platformExtensions();
  append(list, frontend::languageExtensions(device.physical().target));
  if (core::isEmbedded(device.physical())) {
    for (const std::string_view name : core::embeddedExtensions) list.push_back(nameVersion(name, 1, 0));
  }
  return list;
}

std::vector<cl_name_version> languageFeatures(const core::Device& device) {
  std::vector<cl_name_version> list;
  append(list, frontend::languageFeatures(device.physical().target));
  return list;
}

std::string joinNames(std::span<const cl_name_version> items) {
  std::string text;
  for (const cl_name_version& item : items) text.append(text.empty() ? "" : " ").append(item.name);
  return text;
}

void* extensionFunction(const char* name) {
  const std::pair<std::string_view, void*> functions[] = {
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(clIcdGetPlatformIDsKHR)},
      // Some loaders look for this one here too.
      {"clGetPlatformInfo", reinterpret_cast<void*>(clGetPlatformInfo)},
      {"clCreateCommandQueueWithPropertiesKHR", reinterpret_cast<void*>(clCreateCommandQueueWithProperties)},
      {"clCreateProgramWithILKHR", reinterpret_cast<void*>(clCreateProgramWithIL)},
      {"clGetKernelSuggestedLocalWorkSizeKHR", reinterpret_cast<void*>(clGetKernelSuggestedLocalWorkSizeKHR)},
      {"clGetGLContextInfoKHR", reinterpret_cast<void*>(clGetGLContextInfoKHR)},
      {"clCreateFromGLBuffer", reinterpret_cast<void*>(clCreateFromGLBuffer)},
      {"clCreateFromGLTexture", reinterpret_cast<void*>(clCreateFromGLTexture)},
      {"clCreateFromGLTexture2D", reinterpret_cast<void*>(clCreateFromGLTexture2D)},
      {"clCreateFromGLTexture3D", reinterpret_cast<void*>(clCreateFromGLTexture3D)},
      {"clCreateFromGLRenderbuffer", reinterpret_cast<void*>(clCreateFromGLRenderbuffer)},
      {"clGetGLObjectInfo", reinterpret_cast<void*>(clGetGLObjectInfo)},
      {"clGetGLTextureInfo", reinterpret_cast<void*>(clGetGLTextureInfo)},
      {"clEnqueueAcquireGLObjects", reinterpret_cast<void*>(clEnqueueAcquireGLObjects)},
      {"clEnqueueReleaseGLObjects", reinterpret_cast<void*>(clEnqueueReleaseGLObjects)},
      {"clCreateEventFromGLsyncKHR", reinterpret_cast<void*>(clCreateEventFromGLsyncKHR)},
  };
  for (const auto& [known, function] : functions) {
    if (name && known == name) return function;
  }
  return nullptr;
}

}  // namespace scoria::api
