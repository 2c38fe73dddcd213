#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "tests/gl/gl_session.hpp"

namespace scoria::test {

using Words = std::vector<uint32_t>;

/// A session whose objects must be shared in the way that the environment asks for: through external memory,
/// unless SCORIA_DISABLE forbids that.
struct CheckedSession : GlSession {
  using GlSession::GlSession;

  Buffer shareTexture(cl_mem_flags flags, GLenum target, GLint level, GLuint name) const;
  Buffer shareBuffer(cl_mem_flags flags, GLuint name) const;
  Buffer shareRenderbuffer(cl_mem_flags flags, GLuint name) const;

  /// Acquires and releases `object` around a launch that has it as its first argument.
  template <class... Arguments>
  void use(cl_mem object, cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    acquire({object});
    launch(kernel, range, object, arguments...);
    release({object});
  }
  /// Adds one to each word of a shared buffer.
  void increment(cl_mem buffer) const;
};

/// What Scoria logs during a call, at any level.
std::string logOf(const std::function<void()>& call);

/// Makes an EGL context current, and gives its session. Both last as long as the process.
const CheckedSession& enter(Api api);
const EglContext& eglContext(Api api);

/// Words that differ from each other in every byte, and from those of another seed.
Words pattern(size_t count, uint32_t seed = 0);
Words plusOne(Words words);

/// A new buffer object, bound to GL_ARRAY_BUFFER, and the content of the one bound there.
GLuint newBuffer(const Words& content);
Words bufferContent(size_t count);

/// A new GL_RGBA8 texture of one row, bound, and the content of an image of the one that is bound.
GLuint newRow(const Words& texels);
Words textureContent(size_t count, GLenum target = GL_TEXTURE_2D, GLint level = 0);

}  // namespace scoria::test
