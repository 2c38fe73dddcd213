#include "layer/gl/pixels.hpp"

#include <cstring>

#include "layer/base/error.hpp"

#include <CL/cl_gl.h>

namespace scoria::gl {
namespace {

PixelFormat componentsOf(cl_channel_type type) {
  switch (type) {
    case CL_UNORM_INT8: return {0, GL_UNSIGNED_BYTE, GL_UNSIGNED_NORMALIZED, 8};
    case CL_UNORM_INT16: return {0, GL_UNSIGNED_SHORT, GL_UNSIGNED_NORMALIZED, 16};
    case CL_UNORM_INT24: return {0, GL_UNSIGNED_INT_24_8, GL_UNSIGNED_NORMALIZED, 24};
    case CL_SNORM_INT8: return {0, GL_BYTE, GL_SIGNED_NORMALIZED, 8};
    case CL_SNORM_INT16: return {0, GL_SHORT, GL_SIGNED_NORMALIZED, 16};
    case CL_SIGNED_INT8: return {0, GL_BYTE, GL_INT, 8};
    case CL_SIGNED_INT16: return {0, GL_SHORT, GL_INT, 16};
    case CL_SIGNED_INT32: return {0, GL_INT, GL_INT, 32};
    case CL_UNSIGNED_INT8: return {0, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT, 8};
    case CL_UNSIGNED_INT16: return {0, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, 16};
    case CL_UNSIGNED_INT32: return {0, GL_UNSIGNED_INT, GL_UNSIGNED_INT, 32};
    case CL_HALF_FLOAT: return {0, GL_HALF_FLOAT, GL_FLOAT, 16};
    default: return {0, GL_FLOAT, GL_FLOAT, 32};
  }
}

GLenum layoutOf(cl_channel_order order, bool integer) {
  switch (order) {
    case CL_R: return integer ? GL_RED_INTEGER : GL_RED;
    case CL_RG: return integer ? GL_RG_INTEGER : GL_RG;
    case CL_BGRA: return GL_BGRA;
    case CL_DEPTH: return GL_DEPTH_COMPONENT;
    case CL_DEPTH_STENCIL: return GL_DEPTH_STENCIL;
    default: return integer ? GL_RGBA_INTEGER : GL_RGBA;
  }
}

/// OpenGL ES reads only from framebuffers, and only in a few formats.
bool readLayers(const Functions& gl, const Surface& surface, const PixelFormat& pixels, size_t texelBytes,
                void* destination) {
  const auto [width, height, depth] = surface.size;
  for (uint32_t layer = 0; layer < depth; ++layer) {
    const Attachment attachment(gl, GL_READ_FRAMEBUFFER, surface, layer);
    gl.ReadPixels(0, 0, width, height, pixels.layout, pixels.type,
                  static_cast<std::byte*>(destination) + texelBytes * width * height * layer);
  }
  return gl.succeeded();
}

/// Every texel can be copied to an integer texture, and those can always be read as four words.
void readAsIntegers(const Functions& gl, const Surface& surface, void* destination) {
  constexpr size_t wordsBytes = 16;
  const auto [width, height, depth] = surface.size;
  const size_t texelBytes = surface.format->texelBytes;
  const Texture texture(gl, rawFormat(texelBytes),
                        {.arrayed = true, .width = width, .height = height, .layers = depth});
  const Surface raw = texture.level(0);
  std::vector<std::byte> words(wordsBytes * width * height * depth);
  require(gl.atLeast(43, 32), CL_OUT_OF_RESOURCES, "reading this format to the host needs OpenGL ES 3.2");
  gl.CopyImageSubData(surface.name, surface.target->binding, surface.level, 0, 0, 0, raw.name,
                      raw.target->binding, 0, 0, 0, 0, width, height, depth);
  require(readLayers(gl, raw, {GL_RGBA_INTEGER, GL_UNSIGNED_INT}, wordsBytes, words.data()),
          CL_OUT_OF_RESOURCES, "OpenGL ES could not read the texture");
  for (size_t texel = 0; texel < words.size() / wordsBytes; ++texel)
    std::memcpy(static_cast<std::byte*>(destination) + texel * texelBytes, &words[texel * wordsBytes],
                texelBytes);
}

}  // namespace

PixelFormat pixelFormat(const formats::Format& format) {
  PixelFormat pixels = componentsOf(format.type.value);
  pixels.layout = layoutOf(format.order.value, format.numbers() != formats::Numbers::Float);
  if (pixels.layout == GL_DEPTH_STENCIL && pixels.type == GL_FLOAT)
    pixels.type = GL_FLOAT_32_UNSIGNED_INT_24_8_REV;
  return pixels;
}

const formats::Format& rawFormat(uint32_t texelBytes) {
  switch (texelBytes) {
    case 1: return *formats::findGl(GL_R8UI);
    case 2: return *formats::findGl(GL_R16UI);
    case 4: return *formats::findGl(GL_R32UI);
    case 8: return *formats::findGl(GL_RG32UI);
    default: return *formats::findGl(GL_RGBA32UI);
  }
}

void readPixels(const Functions& gl, const Surface& surface, void* destination) {
  const PixelFormat pixels = pixelFormat(*surface.format);
  if (!gl.embedded) {
    const Bound bound(gl.BindTexture, surface.target->binding, surface.name);
    return gl.GetTexImage(surface.target->name, surface.level, pixels.layout, pixels.type, destination);
  }
  if (!readLayers(gl, surface, pixels, surface.format->texelBytes, destination))
    readAsIntegers(gl, surface, destination);
}

void writePixels(const Functions& gl, const void* source, const Surface& surface) {
  const PixelFormat pixels = pixelFormat(*surface.format);
  const Target& target = *surface.target;
  const auto [width, height, depth] = surface.size;
  const Bound bound(gl.BindTexture, target.binding, surface.name);
  switch (target.dimensions + (target.arrayed ? 1 : 0)) {
    case 1: return gl.TexSubImage1D(target.name, surface.level, 0, width, pixels.layout, pixels.type, source);
    case 2:
      return gl.TexSubImage2D(target.name, surface.level, 0, 0, width, height * depth, pixels.layout,
                              pixels.type, source);
    default:
      return gl.TexSubImage3D(target.name, surface.level, 0, 0, 0, width, height, depth, pixels.layout,
                              pixels.type, source);
  }
}

}  // namespace scoria::gl
