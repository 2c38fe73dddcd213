#include "layer/gl/programs.hpp"

#include <fmt/format.h>

#include <cctype>

#include "layer/base/error.hpp"

namespace scoria::gl {
namespace {

constexpr char copyShader[] = R"(
layout(local_size_x = TILE_WIDTH, local_size_y = GROUP_HEIGHT) in;
const int rows = TILE_HEIGHT / GROUP_HEIGHT;
layout(FORMAT, binding = FIRST_UNIT) readonly uniform highp FROM source;
layout(FORMAT, binding = SECOND_UNIT) writeonly uniform highp TO destination;
uniform ivec3 argument;

void main() {
  ivec3 first = ivec3(gl_GlobalInvocationID) * ivec3(1, rows, 1);
  uvec4 texels[rows];
  for (int row = 0; row < rows; ++row)
    texels[row] = imageLoad(source, min(first + ivec3(0, row, 0), argument - 1).AXES);
  for (int row = 0; row < rows; ++row) {
    ivec3 place = first + ivec3(0, row, 0);
    if (all(lessThan(place, argument))) imageStore(destination, place.AXES, texels[row]);
  }
}
)";

constexpr char witnessShader[] = R"(
layout(local_size_x = 1) in;
layout(r32ui, binding = SECOND_UNIT) writeonly uniform uimageBuffer witness;

void main() { imageStore(witness, 0, uvec4(1)); }
)";

constexpr char coverShader[] = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
)";

constexpr char convertShader[] = R"(
#ifdef GL_ES
precision highp FROM;
#endif
uniform FROM source;
uniform ivec3 argument;
out TEXEL color;

void main() {
  color = texelFetch(source, ivec3(gl_FragCoord.xy, argument.x).AXES, argument.SAMPLE_OR_LEVEL).CHANNELS;
#if TO_DEPTH
  gl_FragDepth = color.r;
#endif
}
)";

/// The end of the name of a sampler or image type.
std::string typeSuffix(const Target& target) {
  return fmt::format("{}D{}{}{}", target.dimensions, target.name == GL_TEXTURE_RECTANGLE ? "Rect" : "",
                     target.multisampled ? "MS" : "", target.arrayed ? "Array" : "");
}

const char* axesOf(const Target& target) {
  if (target.dimensions == 1) return target.arrayed ? "xz" : "x";
  return target.arrayed || target.dimensions == 3 ? "xyz" : "xy";
}

const char* typePrefix(const formats::Format& format) {
  if (format.numbers() == formats::Numbers::Float) return "";
  return format.numbers() == formats::Numbers::Signed ? "i" : "u";
}

/// "r32ui" for GL_R32UI.
std::string layoutQualifier(const formats::Format& format) {
  std::string text(format.gl.text.substr(std::string_view("GL_").size()));
  for (char& c : text) c = static_cast<char>(std::tolower(c));
  return text;
}

}  // namespace

Programs::~Programs() {
  if (!gl_.alive) return;
  for (const auto& [definitions, program] : programs_) gl_.DeleteProgram(program.name);
}

const Programs::Program& Programs::copy(const Target& from, const Target& to, const formats::Format& raw) {
  return find(430,
              fmt::format("#define FORMAT {}\n#define FROM uimage{}\n#define TO uimage{}\n#define AXES {}\n"
                          "#define TILE_WIDTH {}\n#define TILE_HEIGHT {}\n#define GROUP_HEIGHT 4\n",
                          layoutQualifier(raw), typeSuffix(from), typeSuffix(to), axesOf(from), tileWidth,
                          tileHeight),
              {{GL_COMPUTE_SHADER, copyShader}});
}

const Programs::Program& Programs::witness() { return find(430, "", {{GL_COMPUTE_SHADER, witnessShader}}); }

const Programs::Program& Programs::convert(const Surface& from, const Surface& to, bool swapsRedAndBlue) {
  return find(330,
              fmt::format("#define FROM {0}sampler{1}\n#define TEXEL {0}vec4\n#define AXES {2}\n"
                          "#define SAMPLE_OR_LEVEL {3}\n#define CHANNELS {4}\n#define TO_DEPTH {5:d}\n",
                          typePrefix(*from.format), typeSuffix(*from.target), axesOf(*from.target),
                          from.target->multisampled ? "y" : "z", swapsRedAndBlue ? "bgra" : "rgba",
                          to.format->isDepth()),
              {{GL_VERTEX_SHADER, coverShader}, {GL_FRAGMENT_SHADER, convertShader}});
}

const Programs::Program& Programs::find(int desktopVersion, const std::string& definitions,
                                        std::initializer_list<Stage> stages) {
  if (const auto found = programs_.find(definitions); found != programs_.end()) return found->second;

  const std::string version =
      gl_.embedded
          ? fmt::format("#version {}0 es\nprecision highp float;\nprecision highp int;\n", gl_.version)
          : fmt::format("#version {} core\n", desktopVersion);
  const auto [first, second] = imageUnits(gl_);
  const std::string units = fmt::format("#define FIRST_UNIT {}\n#define SECOND_UNIT {}\n", first, second);
  const GLuint program = gl_.CreateProgram();
  for (const Stage& stage : stages) {
    const GLuint shader = gl_.CreateShader(stage.type);
    const char* parts[] = {version.c_str(), units.c_str(), definitions.c_str(), stage.text};
    gl_.ShaderSource(shader, std::size(parts), parts, nullptr);
    gl_.CompileShader(shader);
    gl_.AttachShader(program, shader);
    gl_.DeleteShader(shader);
  }
  gl_.LinkProgram(program);
  GLint linked = GL_FALSE;
  gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) {
    char log[1024] = "";
    gl_.GetProgramInfoLog(program, sizeof log, nullptr, log);
    gl_.DeleteProgram(program);
    fail(CL_OUT_OF_RESOURCES, fmt::format("OpenGL could not build a program that copies texels: {}", log));
  }
  // The application's context may use it next.
  gl_.Finish();
  return programs_[definitions] = {program, gl_.GetUniformLocation(program, "argument")};
}

}  // namespace scoria::gl
