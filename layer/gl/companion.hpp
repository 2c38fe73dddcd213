#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "layer/base/error.hpp"

#include <CL/cl_gl.h>

namespace scoria::gl {

/// An OpenGL context of Scoria's own that shares objects with the application's. It is current on the thread
/// that created it, which must also destroy it.
class Companion {
 public:
  virtual ~Companion() = default;

  virtual void* function(const char* name) const = 0;
  /// A function that gives the calling thread's current context of the same window system, or null.
  virtual std::function<void*()> currentContextGetter() const = 0;
};

// These throw CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR if the display and the context are not valid.

/// With a null `context`, the companion is of desktop OpenGL and shares with nothing.
std::unique_ptr<Companion> createEglCompanion(void* display, void* context);
/// `beforeClose` must destroy the companion. It is called if the application closes the display first.
std::unique_ptr<Companion> createGlxCompanion(void* display, void* context,
                                              std::function<void()> beforeClose);

/// An initialised EGL display for each device that EGL knows.
std::vector<void*> eglDeviceDisplays();

}  // namespace scoria::gl
