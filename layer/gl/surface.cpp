#include "layer/gl/surface.hpp"

namespace scoria::gl {
namespace {

GLenum attachmentPoint(const formats::Format& format) {
  if (format.packing == formats::Packing::DepthStencil) return GL_DEPTH_STENCIL_ATTACHMENT;
  return format.isDepth() ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
}

}  // namespace

vulkan::Texels levelSize(vulkan::ImageShape shape, uint32_t level) {
  shape.samples = 1;
  return shape.box(level).size;
}

Texture::Texture(const Functions& gl, const formats::Format& format, const vulkan::ImageShape& shape,
                 GLuint memory)
    : name_(gl, gl.GenTextures, gl.DeleteTextures), format_(&format), shape_(shape) {
  const GLenum target = Target::of(shape).name;
  const GLenum internal = format.gl.value;
  const Bound bound(gl.BindTexture, target, name_);
  const auto [width, height, depth] = levelSize(shape, 0);
  const uint32_t axes = shape.dimensions + (shape.arrayed ? 1 : 0);
  const uint32_t rows = shape.dimensions == 1 ? depth : height;
  if (shape.multisampled) {
    if (axes == 2) gl.TexStorage2DMultisample(target, shape.samples, internal, width, height, GL_TRUE);
    if (axes == 3) gl.TexStorage3DMultisample(target, shape.samples, internal, width, height, depth, GL_TRUE);
    return;
  }
  if (memory != 0) {
    gl.TexParameteri(target, GL_TEXTURE_TILING_EXT, GL_OPTIMAL_TILING_EXT);
    if (axes == 1) gl.TexStorageMem1DEXT(target, shape.levels, internal, width, memory, 0);
    if (axes == 2) gl.TexStorageMem2DEXT(target, shape.levels, internal, width, rows, memory, 0);
    if (axes == 3) gl.TexStorageMem3DEXT(target, shape.levels, internal, width, height, depth, memory, 0);
  } else {
    if (axes == 1) gl.TexStorage1D(target, shape.levels, internal, width);
    if (axes == 2) gl.TexStorage2D(target, shape.levels, internal, width, rows);
    if (axes == 3) gl.TexStorage3D(target, shape.levels, internal, width, height, depth);
  }
  gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Surface Texture::level(uint32_t level) const {
  return {&Target::of(shape_), name_, static_cast<GLint>(level), levelSize(shape_, level), format_};
}

void attach(const Functions& gl, GLenum binding, GLenum point, const Surface& surface, uint32_t layer) {
  const Target& target = *surface.target;
  if (!target.isTexture()) {
    gl.FramebufferRenderbuffer(binding, point, GL_RENDERBUFFER, surface.name);
  } else if (target.arrayed || target.dimensions == 3) {
    gl.FramebufferTextureLayer(binding, point, surface.name, surface.level, static_cast<GLint>(layer));
  } else {
    const auto call = target.dimensions == 1 ? gl.FramebufferTexture1D : gl.FramebufferTexture2D;
    call(binding, point, target.name, surface.name, surface.level);
  }
}

Attachment::Attachment(const Functions& gl, GLenum binding, const Surface& surface, uint32_t layer)
    : framebuffer_(gl, gl.GenFramebuffers, gl.DeleteFramebuffers) {
  gl.BindFramebuffer(binding, framebuffer_);
  attach(gl, binding, attachmentPoint(*surface.format), surface, layer);
  complete_ = gl.CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
}

}  // namespace scoria::gl
