#include "layer/gl/copier.hpp"

#include <fmt/format.h>

#include "layer/base/error.hpp"
#include "layer/base/log.hpp"
#include "layer/gl/pixels.hpp"

namespace scoria::gl {
namespace {

GLint faceIndex(const Surface& surface) {
  return surface.target->isFace() ? static_cast<GLint>(surface.target->name - GL_TEXTURE_CUBE_MAP_POSITIVE_X)
                                  : 0;
}

bool suitsImageUnits(const Functions& gl, const formats::Format& format) {
  if (format.isDepth() || format.packing != formats::Packing::None) return false;
  // OpenGL ES has those of four components, save the 16-bit normalised ones, and those of one word.
  const PixelFormat pixels = pixelFormat(format);
  const bool normalized = pixels.numbers == GL_UNSIGNED_NORMALIZED || pixels.numbers == GL_SIGNED_NORMALIZED;
  if (!gl.embedded) return true;
  return format.order == CL_RGBA ? !normalized || pixels.bits == 8
                                 : format.order == CL_R && pixels.bits == 32;
}

GLbitfield blitMask(const formats::Format& format) {
  if (format.packing == formats::Packing::DepthStencil) return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
  return format.isDepth() ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
}

uint32_t groups(uint32_t texels, uint32_t tile) { return (texels + tile - 1) / tile; }

}  // namespace

void ComputeCopy::bind(const Functions& gl) const {
  const auto bindSurface = [&](GLuint unit, const Surface& surface, GLenum access) {
    gl.BindImageTexture(unit, surface.name, surface.level, !surface.target->isFace(), faceIndex(surface),
                        access, rawFormat);
  };
  const auto [first, second] = Programs::imageUnits(gl);
  bindSurface(first, from, GL_READ_ONLY);
  bindSurface(second, to, GL_WRITE_ONLY);
}

void ComputeCopy::dispatch(const Functions& gl) const {
  const auto [width, height, depth] = to.size;
  gl.UseProgram(program.name);
  gl.Uniform3i(program.argument, width, height, depth);
  gl.DispatchCompute(groups(width, Programs::tileWidth), groups(height, Programs::tileHeight), depth);
}

Copier::Copier(const Functions& gl, bool prefersCompute)
    : gl_(gl),
      prefersCompute_(prefersCompute),
      hasCopyImage_(gl.atLeast(43, 32) || gl.has("GL_ARB_copy_image")),
      programs_(gl),
      vertices_(gl, gl.GenVertexArrays, gl.DeleteVertexArrays) {
  gl.BindVertexArray(vertices_);
  gl.DepthFunc(GL_ALWAYS);
}

void Copier::copy(const Surface& from, const Surface& to) {
  const auto took = [&](const char* route) {
    if (logs(LogLevel::Debug))
      log(LogLevel::Debug,
          fmt::format("GL sharing: {}x{}x{} texels copied by {}", to.size[0], to.size[1], to.size[2], route));
  };
  if (byCompute(from, to)) return took("a compute shader");
  if (byCopyImage(from, to)) return took("glCopyImageSubData");
  if (byBlit(from, to)) return took("a blit");
  if (byPixelBuffer(from, to)) return took("a pixel buffer");
  fail(CL_OUT_OF_RESOURCES, "OpenGL accepts no way of copying the shared image");
}

std::optional<ComputeCopy> Copier::planCompute(const Surface& from, const Surface& to) {
  if (!prefersCompute_ || !from.bindable || !to.bindable || from.target->multisampled ||
      !suitsImageUnits(gl_, *from.format))
    return std::nullopt;
  const uint32_t texelBytes = from.format->texelBytes;
  const formats::Format& raw = texelBytes == 8 ? *formats::findGl(GL_RGBA16UI) : rawFormat(texelBytes);
  return ComputeCopy{from, to, raw.gl.value, programs_.copy(*from.target, *to.target, raw)};
}

bool Copier::byCompute(const Surface& from, const Surface& to) {
  const std::optional<ComputeCopy> copy = planCompute(from, to);
  if (!copy) return false;
  copy->bind(gl_);
  const bool bound = gl_.succeeded();
  if (bound) {
    copy->dispatch(gl_);
    gl_.MemoryBarrier(GL_ALL_BARRIER_BITS);
  }
  for (const GLuint unit : Programs::imageUnits(gl_))
    gl_.BindImageTexture(unit, 0, 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32UI);
  return gl_.succeeded() && bound;
}

bool Copier::byCopyImage(const Surface& from, const Surface& to) const {
  if (!hasCopyImage_ || !from.sized || !to.sized) return false;
  const auto attempt = [&](uint32_t height, uint32_t depth) {
    gl_.CopyImageSubData(from.name, from.target->binding, from.level, 0, 0, faceIndex(from), to.name,
                         to.target->binding, to.level, 0, 0, faceIndex(to), to.size[0], height, depth);
    return gl_.succeeded();
  };
  // Drivers disagree on whether the layers of a 1D array count along z or y.
  return attempt(to.size[1], to.size[2]) || (to.target->dimensions == 1 && attempt(to.size[2], 1));
}

bool Copier::byBlit(const Surface& from, const Surface& to) const {
  const auto [width, height, depth] = to.size;
  bool complete = true;
  for (uint32_t layer = 0; complete && layer < depth; ++layer) {
    const Attachment source(gl_, GL_READ_FRAMEBUFFER, from, layer);
    const Attachment destination(gl_, GL_DRAW_FRAMEBUFFER, to, layer);
    complete = source.complete() && destination.complete();
    if (complete)
      gl_.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, blitMask(*to.format), GL_NEAREST);
  }
  return gl_.succeeded() && complete;
}

bool Copier::byPixelBuffer(const Surface& from, const Surface& to) const {
  if (gl_.embedded) return false;
  const Name buffer(gl_, gl_.GenBuffers, gl_.DeleteBuffers);
  const Bound pack(gl_.BindBuffer, GL_PIXEL_PACK_BUFFER, buffer);
  const Bound unpack(gl_.BindBuffer, GL_PIXEL_UNPACK_BUFFER, buffer);
  const uint64_t bytes = vulkan::Box{.size = to.size}.extent(to.format->texelBytes).bytes();
  gl_.BufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_STREAM_COPY);
  readPixels(gl_, from, nullptr);
  if (!gl_.succeeded()) return false;
  writePixels(gl_, nullptr, to);
  return gl_.succeeded();
}

void Copier::convert(const Surface& from, const Surface& to, uint32_t samples, bool swapsRedAndBlue) {
  const Programs::Program& program = programs_.convert(from, to, swapsRedAndBlue);
  const Bound source(gl_.BindTexture, from.target->binding, from.name);
  gl_.UseProgram(program.name);
  gl_.Viewport(0, 0, to.size[0], to.size[1]);
  gl_.Enable(GL_DEPTH_TEST);
  // Fetching decodes sRGB, so drawing must encode it. OpenGL ES always does.
  if (!gl_.embedded) gl_.Enable(GL_FRAMEBUFFER_SRGB);
  for (uint32_t layer = 0; layer < to.size[2]; ++layer) {
    const Attachment destination(gl_, GL_DRAW_FRAMEBUFFER, to, layer);
    gl_.Uniform3i(program.argument, layer / samples, layer % samples, from.level);
    gl_.DrawArrays(GL_TRIANGLES, 0, 3);
  }
  if (!gl_.embedded) gl_.Disable(GL_FRAMEBUFFER_SRGB);
  gl_.check("convert the shared image");
}

void Copier::copy(const BufferCopy& range) const {
  const Bound source(gl_.BindBuffer, GL_COPY_READ_BUFFER, range.from);
  const Bound destination(gl_.BindBuffer, GL_COPY_WRITE_BUFFER, range.to);
  gl_.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, range.fromOffset, range.toOffset,
                        range.bytes);
  require(gl_.succeeded(), CL_INVALID_GL_OBJECT,
          "OpenGL could not copy the buffer object; it must not be mapped");
}

}  // namespace scoria::gl
