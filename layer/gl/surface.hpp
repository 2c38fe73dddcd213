#pragma once

#include "layer/gl/source.hpp"

namespace scoria::gl {

/// One level of a texture, with all its layers, or a face of one, or a renderbuffer.
struct Surface {
  const Target* target = nullptr;
  GLuint name = 0;
  GLint level = 0;
  vulkan::Texels size{};
  const formats::Format* format = nullptr;
  bool sized = true;  ///< As in Source, like `bindable`.
  bool bindable = true;
};

/// The size of a level to OpenGL, for which samples are not layers.
vulkan::Texels levelSize(vulkan::ImageShape shape, uint32_t level);

/// A texture of Scoria's own.
class Texture {
 public:
  Texture() = default;
  /// In `memory`, if that is not zero. Leaves a failure for the caller to check.
  Texture(const Functions& gl, const formats::Format& format, const vulkan::ImageShape& shape,
          GLuint memory = 0);

  GLuint name() const { return name_; }
  Surface level(uint32_t level) const;

 private:
  Name name_;
  const formats::Format* format_ = nullptr;
  vulkan::ImageShape shape_;
};

/// Attaches one layer of a surface to the framebuffer that is bound.
void attach(const Functions& gl, GLenum binding, GLenum point, const Surface& surface, uint32_t layer);

/// Binds a framebuffer with one layer of a surface as its only attachment, for a scope.
class Attachment {
 public:
  /// `binding` is GL_READ_FRAMEBUFFER or GL_DRAW_FRAMEBUFFER.
  Attachment(const Functions& gl, GLenum binding, const Surface& surface, uint32_t layer);

  bool complete() const { return complete_; }

 private:
  Name framebuffer_;
  bool complete_;
};

}  // namespace scoria::gl
