#include "layer/api/context.hpp"

#include "layer/api/gl_context.hpp"
#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"
#include "layer/core/platform.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Context;
using core::Platform;
using ErrorFunction = decltype(Context::ErrorCallback::function);

namespace {

template <class FindDevices>
core::Ref<Context> createContext(const cl_context_properties* list, Context::ErrorCallback callback,
                                 FindDevices findDevices) {
  std::vector<cl_context_properties> properties = checkedContextProperties(list);
  require(callback.function || !callback.userData, CL_INVALID_VALUE, "user_data is given without a callback");
  core::Ref<Context> context = core::make<Context>(findDevices(), std::move(properties), callback);
  context->setSharing(shareWithGl(context->properties(), context->devices()));
  return context;
}

}  // namespace

std::vector<cl_context_properties> api::checkedContextProperties(const cl_context_properties* list) {
  if (!list) return {};
  const cl_context_properties* entry = list;
  for (; entry[0] != 0; entry += 2) {
    for (const cl_context_properties* earlier = list; earlier != entry; earlier += 2) {
      require(earlier[0] != entry[0], CL_INVALID_PROPERTY, "a context property is given twice");
    }
    switch (entry[0]) {
      case CL_CONTEXT_PLATFORM:
        require(reinterpret_cast<cl_platform_id>(entry[1]) == Platform::instance().handle(),
                CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not the platform of the devices");
        break;
      case CL_CONTEXT_INTEROP_USER_SYNC:
        require(entry[1] == CL_TRUE || entry[1] == CL_FALSE, CL_INVALID_PROPERTY,
                "CL_CONTEXT_INTEROP_USER_SYNC must be CL_TRUE or CL_FALSE");
        break;
      default:
        if (isGlProperty(entry[0])) break;
        fail(CL_INVALID_PROPERTY, "the context property " + std::to_string(entry[0]) + " is not supported");
    }
  }
  return {list, entry + 1};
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
