#include "layer/api/context.hpp"

#include "layer/api/gl_context.hpp"
#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"
#include "layer/core/platform.hpp"

#include <CL/cl_gl.h>

using namespace scoria;
using namespace scoria::api;
using core::Context;
using core::Platform;
using ErrorFunction = decltype(Context::ErrorCallback::function);

namespace {

template <class FindDevices>
core::Ref<Context> createContext(const cl_context_properties* list, Context::ErrorCallback callback,
                                 FindDevices findDevices) {
  const PropertyList properties = checkedContextProperties(list);
  const std::vector<cl_properties> given = properties.copy();
  require(callback.function || !callback.userData, CL_INVALID_VALUE, "user_data is given without a callback");
  core::Ref<Context> context = core::make<Context>(
      findDevices(), std::vector<cl_context_properties>(given.begin(), given.end()), callback);
  context->setSharing(shareWithGl(properties, context->devices()));
  return context;
}

}  // namespace

PropertyList api::checkedContextProperties(const cl_context_properties* list) {
  PropertyList properties(reinterpret_cast<const cl_properties*>(list), CL_INVALID_PROPERTY,
                          {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC, CL_GL_CONTEXT_KHR,
                           CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_WGL_HDC_KHR, CL_CGL_SHAREGROUP_KHR});
  const auto own = reinterpret_cast<cl_properties>(Platform::instance().handle());
  require(properties.value(CL_CONTEXT_PLATFORM).value_or(own) == own, CL_INVALID_PLATFORM,
          "CL_CONTEXT_PLATFORM is not the platform of the devices");
  require(properties.value(CL_CONTEXT_INTEROP_USER_SYNC).value_or(CL_FALSE) <= CL_TRUE, CL_INVALID_PROPERTY,
          "CL_CONTEXT_INTEROP_USER_SYNC must be CL_TRUE or CL_FALSE");
  return properties;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint deviceCount,
                           const cl_device_id* devices, ErrorFunction callback, void* userData,
                           cl_int* codeOut) {
  return guarded(codeOut, [&] {
    return createContext(properties, {callback, userData}, [&] {
      require(devices != nullptr, CL_INVALID_VALUE, "devices is null");
      return checkedDevices(deviceCount, devices, Platform::instance().devices());
    });
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   ErrorFunction callback, void* userData, cl_int* codeOut) {
  return guarded(codeOut, [&] {
    return createContext(properties, {callback, userData},
                         [&] { return Platform::instance().devicesOfType(type); });
  });
}

cl_int clRetainContext(cl_context handle) {
  return guarded([&] { checked<Context>(handle).retain(); });
}

cl_int clReleaseContext(cl_context handle) {
  return guarded([&] { checked<Context>(handle).release(); });
}

cl_int clGetContextInfo(cl_context handle, cl_context_info name, size_t size, void* value, size_t* sizeOut) {
  return guarded([&] {
    const Context& context = checked<Context>(handle);
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_CONTEXT_REFERENCE_COUNT: return reply.value<cl_uint>(context.referenceCount());
      case CL_CONTEXT_NUM_DEVICES: return reply.value<cl_uint>(context.devices().size());
      case CL_CONTEXT_DEVICES: return reply.array(handlesOf(context.devices()));
      case CL_CONTEXT_PROPERTIES: return reply.array(context.properties());
      default: InfoReply::unknown();
    }
  });
}

cl_int clSetContextDestructorCallback(cl_context handle, void(CL_CALLBACK* callback)(cl_context, void*),
                                      void* userData) {
  return guarded([&] {
    Context& context = checked<Context>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "pfn_notify is null");
    context.addDestructorCallback({callback, userData});
  });
}
