#pragma once

// What the application's OpenGL objects are.

#include <string>

#include "formats/format.hpp"
#include "layer/gl/functions.hpp"
#include "layer/vulkan/image_shape.hpp"

namespace scoria::gl {

/// A value of `texture_target`, or GL_RENDERBUFFER, or GL_ARRAY_BUFFER for any buffer.
struct Target {
  GLenum name;
  GLenum binding;       ///< GL_TEXTURE_CUBE_MAP for a face.
  uint32_t objectType;  ///< cl_gl_object_type.
  uint32_t memoryType;  ///< cl_mem_object_type.
  uint32_t dimensions;  ///< Zero for buffers.
  bool arrayed = false;
  bool mipmapped = false;
  bool multisampled = false;

  bool isTexture() const { return name != GL_RENDERBUFFER && name != GL_ARRAY_BUFFER; }
  bool isFace() const { return name != binding; }

  /// Null if there is no such target.
  static const Target* find(GLenum name);
  /// The plainest texture target for a shape.
  static const Target& of(const vulkan::ImageShape& shape);
};

/// An object as the application named it.
struct Origin {
  const Target* target = nullptr;
  GLuint name = 0;
  GLint level = 0;  ///< Negative for all of them.

  /// As in "texture 3".
  std::string text() const;
};

/// An object's storage, as it is now.
struct Source {
  const formats::Format* format = nullptr;  ///< Null for a buffer object.
  vulkan::ImageShape shape;
  GLint firstLevel = 0;
  bool sized = false;  ///< Whether the internal format fixes the bits of a texel.
  bool complete = true;
  bool bindable = false;  ///< Whether an image unit takes it, in any format of its texels' size.

  GLuint buffer = 0;  ///< With `offset` and `bytes`, the range of a buffer object or of a buffer texture.
  int64_t offset = 0;
  int64_t bytes = 0;

  /// Whether the two could be one storage.
  bool matches(const Source& other) const;
};

/// Throws the specification's error for an object that cannot be shared, except for an incomplete texture.
Source inspect(const Functions& gl, const Origin& origin);

}  // namespace scoria::gl
