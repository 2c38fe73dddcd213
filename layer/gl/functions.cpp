#include "layer/gl/functions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layer/base/error.hpp"
#include "layer/gl/companion.hpp"

namespace scoria::gl {
namespace {

/// The first of the errors that are pending, all of which are cleared.
GLenum takeError(const Functions& gl) {
  // A lost context may report its loss for ever.
  constexpr int mostFlags = 8;
  const GLenum first = gl.GetError();
  for (int i = 0; first != GL_NO_ERROR && i < mostFlags && gl.GetError() != GL_NO_ERROR;) ++i;
  return first;
}

}  // namespace

void Functions::load(const Companion& companion) {
#define GL(name) name = reinterpret_cast<decltype(name)>(companion.function("gl" #name));
#include "layer/gl/functions.def"
#undef GL
  embedded = std::string_view(reinterpret_cast<const char*>(GetString(GL_VERSION))).starts_with("OpenGL ES");
  version = 10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION);
  extensions = listExtensions();
  require(atLeast(42, 31) || has("GL_ARB_texture_storage"), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
          "sharing needs OpenGL 3.3 with immutable textures, or OpenGL ES 3.1");
  PixelStorei(GL_PACK_ALIGNMENT, 1);
  PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  Disable(GL_DITHER);
  alive = true;
}

GLint Functions::integer(GLenum name) const {
  GLint value = 0;
  GetIntegerv(name, &value);
  return value;
}

std::vector<std::string> Functions::listExtensions() const {
  std::vector<std::string> names(integer(GL_NUM_EXTENSIONS));
  for (size_t i = 0; i < names.size(); ++i)
    names[i] = reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, i));
  return names;
}

bool Functions::has(std::string_view extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

bool Functions::succeeded() const { return takeError(*this) == GL_NO_ERROR; }

void Functions::check(const char* action) const {
  if (const GLenum error = takeError(*this); error != GL_NO_ERROR)
    fail(CL_OUT_OF_RESOURCES, fmt::format("OpenGL could not {} (error {:#06x})", action, error));
}

}  // namespace scoria::gl
