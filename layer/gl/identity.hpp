#pragma once

#include "layer/gl/surface.hpp"

namespace scoria::gl {

/// Tells a texture or a renderbuffer from a later one to which OpenGL has given its name again. It keeps the
/// first alive. All of it needs the companion current.
class Identity {
 public:
  Identity(const Functions& gl, const Surface& surface);

  /// Whether the surface's name, which must name something of its kind, now names another object.
  bool replaced() const { return comparable_ && !compare(); }

 private:
  /// Whether the framebuffer can be changed without binding it, which makes a driver send work to the GPU.
  bool namesFramebuffer() const;
  void attachAt(GLenum point) const;
  bool compare() const;

  const Functions& gl_;
  const Surface surface_;
  const Name framebuffer_;
  bool comparable_;  ///< Whether the object was found equal to itself.
};

}  // namespace scoria::gl
