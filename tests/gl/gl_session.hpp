#pragma once

// An OpenGL context, and an OpenCL session that shares with it. Every failed call throws.

#include "tests/support/session.hpp"

#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <GL/gl.h>

namespace scoria::test {

enum class Api { Desktop, Core, Embedded };

/// A context without a surface, on the first device that EGL can open.
class EglContext {
 public:
  explicit EglContext(Api api, const EglContext* sharesWith = nullptr);
  ~EglContext();
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

  void makeCurrent() const;
  void leave() const;
  /// For clCreateContext.
  std::vector<cl_context_properties> properties() const;

 private:
  Api api_;
  void* context_;
};

struct GlSession : Session {
  explicit GlSession(const std::vector<cl_context_properties>& properties);

  void acquire(const std::vector<cl_mem>& objects) const;
  void release(const std::vector<cl_mem>& objects) const;
};

/// A new texture, bound, whose filters need no mipmaps.
GLuint newTexture(GLenum target);

}  // namespace scoria::test
