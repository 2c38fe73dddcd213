#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "layer/gl/companion.hpp"
#include "layer/gl/library.hpp"

namespace scoria::gl {
namespace {

struct Egl {
  static constexpr const char* library = "libEGL.so.1";
  SCORIA_IMPORT(library, eglBindAPI);
  SCORIA_IMPORT(library, eglChooseConfig);
  SCORIA_IMPORT(library, eglCreateContext);
  SCORIA_IMPORT(library, eglDestroyContext);
  SCORIA_IMPORT(library, eglGetCurrentContext);
  SCORIA_IMPORT(library, eglGetPlatformDisplay);
  SCORIA_IMPORT(library, eglGetProcAddress);
  SCORIA_IMPORT(library, eglInitialize);
  SCORIA_IMPORT(library, eglMakeCurrent);
  SCORIA_IMPORT(library, eglQueryContext);
  SCORIA_IMPORT(library, eglReleaseThread);
};

class EglCompanion final : public Companion, Egl {
 public:
  EglCompanion(EGLDisplay display, EGLContext partner) : display_(display) {
    EGLint api = EGL_OPENGL_API;
    require(!partner || eglQueryContext(display, partner, EGL_CONTEXT_CLIENT_TYPE, &api),
            CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            "the properties do not name a context of that EGL display");
    eglBindAPI(api);
    const EGLContext context = create(partner, api == EGL_OPENGL_ES_API);
    const bool current = context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    // EGL puts this off for as long as the context is current, and the display may be gone by then.
    if (context) eglDestroyContext(display, context);
    require(
        current, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
        "EGL gives no surfaceless OpenGL 3.3 or OpenGL ES 3.1 context that shares with the application's");
  }
  ~EglCompanion() override { eglReleaseThread(); }

  void* function(const char* name) const override { return reinterpret_cast<void*>(eglGetProcAddress(name)); }
  std::function<void*()> currentContextGetter() const override { return eglGetCurrentContext; }

 private:
  EGLConfig configOf(EGLContext partner) const {
    EGLint attributes[] = {EGL_CONFIG_ID, 0, EGL_NONE};
    EGLConfig config = EGL_NO_CONFIG_KHR;
    EGLint count = 0;
    if (partner) eglQueryContext(display_, partner, EGL_CONFIG_ID, &attributes[1]);
    if (attributes[1] > 0) eglChooseConfig(display_, attributes, &config, 1, &count);
    return config;
  }

  /// Contexts share only if they treat a reset alike, and EGL does not tell how the partner does.
  EGLContext create(EGLContext partner, bool embedded) const {
    const EGLConfig config = configOf(partner);
    for (const EGLint profile :
         {EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT}) {
      for (const bool losesContext : {false, true}) {
        std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                       embedded ? 1 : 3};
        if (!embedded) attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_PROFILE_MASK, profile});
        if (losesContext) {
          const EGLint strategy = embedded ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                           : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
          attributes.insert(attributes.end(), {strategy, EGL_LOSE_CONTEXT_ON_RESET});
        }
        attributes.push_back(EGL_NONE);
        if (const EGLContext context = eglCreateContext(display_, config, partner, attributes.data()))
          return context;
      }
    }
    return EGL_NO_CONTEXT;
  }

  const EGLDisplay display_;
};

}  // namespace

std::unique_ptr<Companion> createEglCompanion(void* display, void* context) {
  return std::make_unique<EglCompanion>(display, context);
}

std::vector<void*> eglDeviceDisplays() {
  const Egl egl;
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(egl.eglGetProcAddress("eglQueryDevicesEXT"));
  EGLint count = 0;
  if (!query || !query(0, nullptr, &count) || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  query(count, devices.data(), &count);
  std::vector<void*> displays;
  for (const EGLDeviceEXT device : devices) {
    const EGLDisplay display = egl.eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (egl.eglInitialize(display, nullptr, nullptr)) displays.push_back(display);
  }
  return displays;
}

}  // namespace scoria::gl
