#pragma once

#include <array>
#include <map>

#include "layer/gl/surface.hpp"

namespace scoria::gl {

/// The GLSL programs that move texels, each built when first needed.
class Programs {
 public:
  struct Program {
    GLuint name = 0;
    GLint argument = -1;  ///< The location of its one uniform.
  };
  /// The texels that a work-group of `copy` covers.
  static constexpr uint32_t tileWidth = 32;
  static constexpr uint32_t tileHeight = 16;

  explicit Programs(const Functions& gl) : gl_(gl) {}
  ~Programs();

  /// The two that programs use: the last that every context has, which an application is least likely to.
  static std::array<GLuint, 2> imageUnits(const Functions& gl) {
    return gl.embedded ? std::array{2U, 3U} : std::array{6U, 7U};
  }

  /// Copies the first image unit to the second, both bound in the format `raw`. Its argument is their size.
  const Program& copy(const Target& from, const Target& to, const formats::Format& raw);
  /// Stores 1 in the GL_R32UI buffer texture of the second image unit.
  const Program& witness();
  /// Draws the texture of unit 0 over the viewport, with three vertices. Its argument is the layer, the
  /// sample and the level.
  const Program& convert(const Surface& from, const Surface& to, bool swapsRedAndBlue);

 private:
  struct Stage {
    GLenum type;
    const char* text;
  };

  const Program& find(int desktopVersion, const std::string& definitions,
                      std::initializer_list<Stage> stages);

  const Functions& gl_;
  std::map<std::string, Program> programs_;
};

}  // namespace scoria::gl
