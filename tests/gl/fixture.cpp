#include "tests/gl/fixture.hpp"

#include <cstdlib>
#include <map>

namespace scoria::test {
namespace {

[[maybe_unused]] const int logsEverything = setenv("SCORIA_LOG", "debug", 1);

Buffer checkRoute(const std::function<cl_mem()>& share) {
  const char* variable = std::getenv("SCORIA_DISABLE");
  const std::string_view disabled = variable ? variable : "";
  const bool throughHost = disabled == "all" || disabled.find("gl-external-memory") != std::string_view::npos;
  Buffer memory;
  EXPECT_THAT(logOf([&] { memory = share(); }),
              testing::HasSubstr(throughHost ? "is copied through the host, since SCORIA_DISABLE says so"
                                             : "goes through external memory"));
  return memory;
}

}  // namespace

Buffer CheckedSession::shareTexture(cl_mem_flags flags, GLenum target, GLint level, GLuint name) const {
  return checkRoute([&] { return create(clCreateFromGLTexture, context, flags, target, level, name); });
}

Buffer CheckedSession::shareBuffer(cl_mem_flags flags, GLuint name) const {
  return checkRoute([&] { return create(clCreateFromGLBuffer, context, flags, name); });
}

Buffer CheckedSession::shareRenderbuffer(cl_mem_flags flags, GLuint name) const {
  return checkRoute([&] { return create(clCreateFromGLRenderbuffer, context, flags, name); });
}

void CheckedSession::increment(cl_mem buffer) const {
  use(buffer, kernel("kernel void k(global uint* words) { ++words[get_global_id(0)]; }"),
      {{info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(uint32_t)}});
}

std::string logOf(const std::function<void()>& call) {
  testing::internal::CaptureStderr();
  try {
    call();
  } catch (const std::exception& error) {
    throw std::runtime_error(testing::internal::GetCapturedStderr() + error.what());
  }
  return testing::internal::GetCapturedStderr();
}

const EglContext& eglContext(Api api) {
  static auto& contexts = *new std::map<Api, EglContext>;
  return contexts.try_emplace(api, api).first->second;
}

const CheckedSession& enter(Api api) {
  static auto& sessions = *new std::map<Api, CheckedSession>;
  eglContext(api).makeCurrent();
  return sessions.try_emplace(api, eglContext(api).properties()).first->second;
}

Words pattern(size_t count, uint32_t seed) {
  Words words(count);
  for (size_t i = 0; i < count; ++i) words[i] = (i + 1 + seed * 7919) * 0x9E3779B1U;
  return words;
}

Words plusOne(Words words) {
  for (uint32_t& word : words) ++word;
  return words;
}

GLuint newBuffer(const Words& content) {
  GLuint name = 0;
  glGenBuffers(1, &name);
  glBindBuffer(GL_ARRAY_BUFFER, name);
  glBufferData(GL_ARRAY_BUFFER, content.size() * sizeof(uint32_t), content.data(), GL_DYNAMIC_DRAW);
  return name;
}

Words bufferContent(size_t count) {
  const auto* mapped =
      static_cast<uint32_t*>(glMapBufferRange(GL_ARRAY_BUFFER, 0, count * sizeof(uint32_t), GL_MAP_READ_BIT));
  Words words(mapped, mapped + count);
  glUnmapBuffer(GL_ARRAY_BUFFER);
  return words;
}

GLuint newRow(const Words& texels) {
  const GLuint name = newTexture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texels.size(), 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  return name;
}

Words textureContent(size_t count, GLenum target, GLint level) {
  Words texels(count);
  glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  return texels;
}

}  // namespace scoria::test
