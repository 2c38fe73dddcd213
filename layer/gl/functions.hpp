#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scoria::gl {

class Companion;

/// OpenGL or OpenGL ES, as a Companion offers it. Nothing is linked: the functions are looked up.
struct Functions {
#define GL(name) decltype(&::gl##name) name = nullptr;
#include "layer/gl/functions.def"
#undef GL

  bool embedded = false;  ///< OpenGL ES.
  int version = 0;        ///< 46 for 4.6.
  std::vector<std::string> extensions;
  bool alive = false;  ///< False once the context has gone, and its objects with it.

  /// With the companion current on this thread.
  void load(const Companion& companion);

  GLint integer(GLenum name) const;
  /// Those of the context that is current.
  std::vector<std::string> listExtensions() const;
  /// Whether the companion has it.
  bool has(std::string_view extension) const;
  bool atLeast(int desktopVersion, int embeddedVersion) const {
    return version >= (embedded ? embeddedVersion : desktopVersion);
  }

  /// Whether no call has failed since the last time of asking.
  bool succeeded() const;
  /// Throws CL_OUT_OF_RESOURCES if one has: "OpenGL could not <action>".
  void check(const char* action) const;
};

/// Owns an OpenGL object. It is created and destroyed on the companion's thread.
class Name {
 public:
  using Generate = void (*)(GLsizei, GLuint*);
  using Delete = void (*)(GLsizei, const GLuint*);

  Name() = default;
  Name(const Functions& gl, Generate generate, Delete destroy) : gl_(&gl), destroy_(destroy) {
    generate(1, &name_);
  }
  Name(Name&& other) noexcept { *this = std::move(other); }
  Name& operator=(Name&& other) noexcept {
    std::swap(gl_, other.gl_);
    std::swap(destroy_, other.destroy_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Name() {
    if (name_ != 0 && gl_->alive) destroy_(1, &name_);
  }

  operator GLuint() const { return name_; }

 private:
  const Functions* gl_ = nullptr;
  Delete destroy_ = nullptr;
  GLuint name_ = 0;
};

/// Binds an object for a scope, so that the companion never keeps one of the application's alive.
class Bound {
 public:
  using Bind = void (*)(GLenum, GLuint);

  Bound(Bind bind, GLenum target, GLuint name) : bind_(bind), target_(target) { bind(target, name); }
  ~Bound() { bind_(target_, 0); }
  Bound(const Bound&) = delete;
  Bound& operator=(const Bound&) = delete;

 private:
  Bind bind_;
  GLenum target_;
};

}  // namespace scoria::gl
