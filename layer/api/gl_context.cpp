#include "layer/api/gl_context.hpp"

#include <algorithm>

#include "layer/api/context.hpp"
#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"
#include "layer/core/platform.hpp"
#include "layer/gl/share_group.hpp"

#include <CL/cl_gl.h>

using namespace scoria;
using namespace scoria::api;

namespace {

/// Null if the properties name no OpenGL context.
std::unique_ptr<gl::ShareGroup> openShareGroup(const PropertyList& properties) {
  const auto pointer = [&](cl_properties name) {
    return reinterpret_cast<void*>(properties.value(name).value_or(0));
  };
  require(!pointer(CL_WGL_HDC_KHR) && !pointer(CL_CGL_SHAREGROUP_KHR), CL_INVALID_OPERATION,
          "OpenGL contexts are shared through EGL and GLX only");
  const gl::Partner partner{pointer(CL_GL_CONTEXT_KHR), pointer(CL_EGL_DISPLAY_KHR),
                            pointer(CL_GLX_DISPLAY_KHR)};
  require(!partner.eglDisplay || !partner.glxDisplay, CL_INVALID_OPERATION,
          "both CL_EGL_DISPLAY_KHR and CL_GLX_DISPLAY_KHR are given");
  if (!partner.context && !partner.eglDisplay && !partner.glxDisplay) return nullptr;
  require(partner.context && (partner.eglDisplay || partner.glxDisplay),
          CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
          "sharing needs CL_GL_CONTEXT_KHR, and CL_EGL_DISPLAY_KHR or CL_GLX_DISPLAY_KHR");
  require(!properties.value(CL_CONTEXT_INTEROP_USER_SYNC), CL_INVALID_PROPERTY,
          "CL_CONTEXT_INTEROP_USER_SYNC does not apply to OpenGL sharing");
  return std::make_unique<gl::ShareGroup>(partner);
}

}  // namespace

std::unique_ptr<core::Sharing> api::shareWithGl(const PropertyList& properties,
                                                std::span<core::Device* const> devices) {
  std::unique_ptr<gl::ShareGroup> group = openShareGroup(properties);
  if (group) group->settleOn(devices);
  return group;
}

cl_int clGetGLContextInfoKHR(const cl_context_properties* properties, cl_gl_context_info name,
                             size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const InfoReply reply(capacity, value, size);
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
      InfoReply::unknown();
    const std::unique_ptr<gl::ShareGroup> group = openShareGroup(checkedContextProperties(properties));
    require(group != nullptr, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            "the properties name no OpenGL context");
    // Any device can share through the host, but OpenGL's own comes first.
    const auto all = core::Platform::instance().devices();
    std::vector<core::Device*> devices(all.begin(), all.end());
    const auto own =
        std::ranges::find_if(devices, [&](const core::Device* device) { return group->runsOn(*device); });
    if (own != devices.end()) std::iter_swap(devices.begin(), own);
    if (name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR) devices.resize(std::min<size_t>(devices.size(), 1));
    reply.array(handlesOf(devices));
  });
}
