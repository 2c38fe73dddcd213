#include <algorithm>
#include <mutex>

#include "layer/gl/companion.hpp"
#include "layer/gl/library.hpp"

// Last, since Xlib's macros take common names.
#include <GL/glx.h>
#include <X11/Xlibint.h>

namespace scoria::gl {
namespace {

struct Glx {
  static constexpr const char* library = "libGL.so.1";
  SCORIA_IMPORT(library, glXChooseFBConfig);
  SCORIA_IMPORT(library, glXDestroyContext);
  SCORIA_IMPORT(library, glXGetCurrentContext);
  SCORIA_IMPORT(library, glXGetProcAddressARB);
  SCORIA_IMPORT(library, glXMakeContextCurrent);
  SCORIA_IMPORT(library, glXQueryContext);
  static constexpr const char* xlib = "libX11.so.6";
  SCORIA_IMPORT(xlib, XAddExtension);
  SCORIA_IMPORT(xlib, XESetCloseDisplay);
  SCORIA_IMPORT(xlib, XFree);
  SCORIA_IMPORT(xlib, XSetErrorHandler);
  SCORIA_IMPORT(xlib, XSync);
};

/// Keeps the X errors of a scope from the application's handler, which by default ends the process.
class QuietErrors {
 public:
  QuietErrors(const Glx& glx, Display* display) : glx_(glx), display_(display) {
    glx.XSync(display, False);
    handler_ = glx.XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  }
  ~QuietErrors() {
    glx_.XSync(display_, False);
    glx_.XSetErrorHandler(handler_);
  }

 private:
  static inline std::mutex mutex;
  const std::lock_guard<std::mutex> lock_{mutex};
  const Glx& glx_;
  Display* const display_;
  XErrorHandler handler_;
};

class GlxCompanion final : public Companion, Glx {
 public:
  GlxCompanion(Display* display, GLXContext partner, std::function<void()> beforeClose)
      : display_(display), beforeClose_(std::move(beforeClose)) {
    const QuietErrors quiet(*this, display);
    int screen = 0;
    require(glXQueryContext(display, partner, GLX_SCREEN, &screen) == Success,
            CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the properties do not name a context of that X display");
    context_ = create(screen, partner);
    const bool current = context_ && glXMakeContextCurrent(display, None, None, context_);
    if (context_ && !current) glXDestroyContext(display, context_);
    require(current, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
            "GLX gives no OpenGL 3.3 context that shares with the application's");

    // Hooks run newest first, so this one comes before GLX's own.
    hook_ = XAddExtension(display)->extension;
    XESetCloseDisplay(display, hook_, onClose);
    const std::lock_guard lock(liveMutex);
    live.push_back(this);
  }

  ~GlxCompanion() override {
    glXMakeContextCurrent(display_, None, None, nullptr);
    glXDestroyContext(display_, context_);
    const std::lock_guard lock(liveMutex);
    std::erase(live, this);
  }

  void* function(const char* name) const override {
    return reinterpret_cast<void*>(glXGetProcAddressARB(reinterpret_cast<const GLubyte*>(name)));
  }
  std::function<void*()> currentContextGetter() const override { return glXGetCurrentContext; }

 private:
  static int onClose(Display* display, XExtCodes* codes) {
    std::unique_lock lock(liveMutex);
    const auto found = std::ranges::find_if(live, [&](const GlxCompanion* companion) {
      return companion->display_ == display && companion->hook_ == codes->extension;
    });
    if (found == live.end()) return 0;
    const std::function<void()> beforeClose = (*found)->beforeClose_;
    lock.unlock();
    beforeClose();
    return 0;
  }

  /// Contexts share only if they treat a reset alike, and GLX does not tell how the partner does.
  GLXContext create(int screen, GLXContext partner) const {
    const auto createContext =
        reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(function("glXCreateContextAttribsARB"));
    int count = 0;
    const int anyConfig[] = {None};
    const std::unique_ptr<GLXFBConfig, decltype(XFree)> configs(
        glXChooseFBConfig(display_, screen, anyConfig, &count), XFree);
    if (count == 0 || !createContext) return nullptr;
    for (const int profile : {GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB, GLX_CONTEXT_CORE_PROFILE_BIT_ARB}) {
      for (const int strategy : {0, GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB}) {
        const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB,
                                  3,
                                  GLX_CONTEXT_MINOR_VERSION_ARB,
                                  3,
                                  GLX_CONTEXT_PROFILE_MASK_ARB,
                                  profile,
                                  strategy,
                                  GLX_LOSE_CONTEXT_ON_RESET_ARB,
                                  None};
        if (GLXContext context = createContext(display_, *configs, partner, True, attributes)) return context;
      }
    }
    return nullptr;
  }

  static inline std::mutex liveMutex;
  /// Never destroyed: a display may be closed by a static destructor.
  static inline std::vector<GlxCompanion*>& live = *new std::vector<GlxCompanion*>;

  Display* const display_;
  const std::function<void()> beforeClose_;
  GLXContext context_ = nullptr;
  int hook_ = 0;
};

}  // namespace

std::unique_ptr<Companion> createGlxCompanion(void* display, void* context,
                                              std::function<void()> beforeClose) {
  return std::make_unique<GlxCompanion>(static_cast<Display*>(display), static_cast<GLXContext>(context),
                                        std::move(beforeClose));
}

}  // namespace scoria::gl
