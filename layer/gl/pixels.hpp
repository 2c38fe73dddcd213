#pragma once

// Moving packed texels between a surface and the host's memory, or the pixel buffer that is bound.

#include "layer/gl/surface.hpp"

namespace scoria::gl {

/// OpenGL's terms for the texels of a format that it has.
struct PixelFormat {
  GLenum layout = 0;   ///< As GL_RG_INTEGER.
  GLenum type = 0;     ///< As GL_SHORT.
  GLenum numbers = 0;  ///< As GL_SIGNED_NORMALIZED.
  GLint bits = 0;      ///< Of a component.
};

PixelFormat pixelFormat(const formats::Format& format);

/// The unsigned integer format that has texels of this size, in as few components as there can be.
const formats::Format& rawFormat(uint32_t texelBytes);

// These leave a failure for the caller to check.
void readPixels(const Functions& gl, const Surface& surface, void* destination);
void writePixels(const Functions& gl, const void* source, const Surface& surface);

}  // namespace scoria::gl
