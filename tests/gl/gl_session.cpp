#include "tests/gl/gl_session.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <span>

namespace scoria::test {
namespace {

EGLDisplay openDisplay() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT devices[16];
  EGLint count = 0;
  if (query) query(std::size(devices), devices, &count);
  for (const EGLDeviceEXT device : std::span(devices, count)) {
    const EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display, nullptr, nullptr)) return display;
  }
  throw std::runtime_error("EGL offers no device");
}

EGLDisplay display() {
  static const EGLDisplay opened = openDisplay();
  return opened;
}

void bindApi(Api api) { eglBindAPI(api == Api::Embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API); }

}  // namespace

EglContext::EglContext(Api api, const EglContext* sharesWith) : api_(api) {
  std::vector<EGLint> attributes;
  if (api != Api::Desktop) attributes = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2};
  attributes.push_back(EGL_NONE);
  bindApi(api);
  context_ = eglCreateContext(display(), EGL_NO_CONFIG_KHR, sharesWith ? sharesWith->context_ : nullptr,
                              attributes.data());
  if (!context_)
    throw std::runtime_error("eglCreateContext failed with code " + std::to_string(eglGetError()));
}

EglContext::~EglContext() {
  if (eglGetCurrentContext() == context_) leave();
  eglDestroyContext(display(), context_);
}

void EglContext::makeCurrent() const {
  bindApi(api_);
  if (!eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context_))
    throw std::runtime_error("eglMakeCurrent failed");
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void EglContext::leave() const { eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

std::vector<cl_context_properties> EglContext::properties() const {
  return {CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(context_), CL_EGL_DISPLAY_KHR,
          reinterpret_cast<cl_context_properties>(display()), 0};
}

GlSession::GlSession(const std::vector<cl_context_properties>& properties) {
  context = create(clCreateContext, properties.data(), 1, &device, nullptr, nullptr);
  queue = makeQueue(0);
}

void GlSession::acquire(const std::vector<cl_mem>& objects) const {
  check(clEnqueueAcquireGLObjects(queue, objects.size(), objects.data(), 0, nullptr, nullptr),
        "clEnqueueAcquireGLObjects");
}

void GlSession::release(const std::vector<cl_mem>& objects) const {
  check(clEnqueueReleaseGLObjects(queue, objects.size(), objects.data(), 0, nullptr, nullptr),
        "clEnqueueReleaseGLObjects");
}

GLuint newTexture(GLenum target) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(target, name);
  if (target == GL_TEXTURE_BUFFER || target == GL_TEXTURE_2D_MULTISAMPLE ||
      target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
    return name;
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return name;
}

}  // namespace scoria::test
