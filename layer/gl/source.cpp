#include "layer/gl/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "layer/base/error.hpp"
#include "layer/gl/pixels.hpp"

#include <CL/cl_gl.h>

namespace scoria::gl {
namespace {

constexpr Target face(GLenum name) {
  return {name, GL_TEXTURE_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, 2, false, true};
}

// clang-format off
#define TARGET(name, object, memory, ...) Target{name, name, CL_GL_OBJECT_##object, CL_MEM_OBJECT_##memory, __VA_ARGS__}
constexpr Target targets[] = {
  //                                                                     dimensions, arrayed, mipmapped, multisampled
  TARGET(GL_TEXTURE_1D,                   TEXTURE1D,       IMAGE1D,        1, false, true),
  TARGET(GL_TEXTURE_1D_ARRAY,             TEXTURE1D_ARRAY, IMAGE1D_ARRAY,  1, true,  true),
  TARGET(GL_TEXTURE_2D,                   TEXTURE2D,       IMAGE2D,        2, false, true),
  TARGET(GL_TEXTURE_2D_ARRAY,             TEXTURE2D_ARRAY, IMAGE2D_ARRAY,  2, true,  true),
  TARGET(GL_TEXTURE_3D,                   TEXTURE3D,       IMAGE3D,        3, false, true),
  TARGET(GL_TEXTURE_2D_MULTISAMPLE,       TEXTURE2D,       IMAGE2D,        2, false, false, true),
  TARGET(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, TEXTURE2D_ARRAY, IMAGE2D_ARRAY,  2, true,  false, true),
  TARGET(GL_TEXTURE_RECTANGLE,            TEXTURE2D,       IMAGE2D,        2),
  TARGET(GL_RENDERBUFFER,                 RENDERBUFFER,    IMAGE2D,        2),
  TARGET(GL_TEXTURE_BUFFER,               TEXTURE_BUFFER,  IMAGE1D_BUFFER, 0),
  TARGET(GL_ARRAY_BUFFER,                 BUFFER,          BUFFER,         0),
  face(GL_TEXTURE_CUBE_MAP_POSITIVE_X), face(GL_TEXTURE_CUBE_MAP_NEGATIVE_X),
  face(GL_TEXTURE_CUBE_MAP_POSITIVE_Y), face(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y),
  face(GL_TEXTURE_CUBE_MAP_POSITIVE_Z), face(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z),
};
#undef TARGET
// clang-format on

/// The sized format that OpenGL has chosen for an unsized one.
const formats::Format* resolve(GLenum unsized, GLenum type, GLint bits) {
  constexpr GLenum legacyRgba = 4;
  constexpr GLenum embeddedBgra8 = 0x93A1;
  if (unsized == embeddedBgra8) unsized = GL_BGRA;
  if (unsized == GL_SRGB_ALPHA) return formats::findGl(GL_SRGB8_ALPHA8);
  for (const formats::Format& format : formats::all()) {
    if (format.gl == 0 && format.glUnsized == 0) continue;
    const PixelFormat pixels = pixelFormat(format);
    const bool sameChannels = pixels.layout == (unsized == legacyRgba ? GL_RGBA : unsized);
    if (sameChannels && pixels.numbers == type && pixels.bits == bits &&
        format.packing != formats::Packing::Srgb)
      return &format;
  }
  return nullptr;
}

void setFormat(Source& source, GLenum internal, const auto& resolveUnsized) {
  source.format = formats::findGl(internal);
  source.sized = source.format && source.format->gl == internal;
  if (!source.sized) source.format = resolveUnsized();
  if (!source.format) {
    fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         fmt::format("the internal format {:#06x} has no counterpart in OpenCL", internal));
  }
}

int64_t bufferSize(const Functions& gl, GLuint name) {
  require(gl.IsBuffer(name), CL_INVALID_GL_OBJECT, "the name is not that of an OpenGL buffer object");
  const Bound bound(gl.BindBuffer, GL_COPY_READ_BUFFER, name);
  GLint64 size = 0;
  gl.GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
  require(size > 0, CL_INVALID_GL_OBJECT, "the OpenGL buffer object has no data store");
  return size;
}

Source inspectRenderbuffer(const Functions& gl, GLuint name) {
  require(gl.IsRenderbuffer(name), CL_INVALID_GL_OBJECT, "the name is not that of an OpenGL renderbuffer");
  const Bound bound(gl.BindRenderbuffer, GL_RENDERBUFFER, name);
  const auto get = [&](GLenum parameter) {
    GLint value = 0;
    gl.GetRenderbufferParameteriv(GL_RENDERBUFFER, parameter, &value);
    return static_cast<uint32_t>(value);
  };
  Source source{.shape = {.width = get(GL_RENDERBUFFER_WIDTH), .height = get(GL_RENDERBUFFER_HEIGHT)}};
  require(source.shape.width != 0 && source.shape.height != 0, CL_INVALID_GL_OBJECT,
          "the renderbuffer has no storage");
  require(get(GL_RENDERBUFFER_SAMPLES) == 0, CL_INVALID_OPERATION,
          "a multi-sample renderbuffer cannot be shared");
  const GLenum internal = get(GL_RENDERBUFFER_INTERNAL_FORMAT);
  setFormat(source, internal, [&] {
    const uint32_t bits = std::max(get(GL_RENDERBUFFER_RED_SIZE), get(GL_RENDERBUFFER_DEPTH_SIZE));
    return resolve(internal, GL_UNSIGNED_NORMALIZED, static_cast<GLint>(bits));
  });
  return source;
}

/// Questions about the texture that is bound.
class TextureInspector {
 public:
  TextureInspector(const Functions& gl, const Target& target) : gl_(gl), target_(target) {}

  Source bufferTexture() const {
    Source source{.buffer = static_cast<GLuint>(ofLevel(0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING))};
    require(source.buffer != 0, CL_INVALID_GL_OBJECT, "the buffer texture has no buffer");
    source.bytes = bufferSize(gl_, source.buffer);
    if (gl_.atLeast(43, 31)) {
      source.offset = ofLevel(0, GL_TEXTURE_BUFFER_OFFSET);
      source.bytes = std::min<int64_t>(source.bytes - source.offset, ofLevel(0, GL_TEXTURE_BUFFER_SIZE));
    }
    findFormat(source, 0);
    require(source.bytes >= source.format->texelBytes, CL_INVALID_GL_OBJECT,
            "the buffer texture has no texels");
    source.shape = {.dimensions = 1,
                    .width = static_cast<uint32_t>(source.bytes / source.format->texelBytes)};
    source.bytes -= source.bytes % source.format->texelBytes;
    return source;
  }

  Source texture(GLint level) const {
    const auto [base, last] = levelRange();
    const bool wantsAll = level < 0 && target_.mipmapped;
    require(wantsAll || (level >= (gl_.embedded ? 0 : base) && level <= last), CL_INVALID_MIP_LEVEL,
            "miplevel is outside the levels that the texture can have");

    Source source{.firstLevel = wantsAll ? base : level};
    source.shape = shapeOf(target_.name, source.firstLevel);
    require(isDefined(source.shape), CL_INVALID_GL_OBJECT, "the texture has no image at that level");
    if (!gl_.embedded) {
      // A core profile has no borders, and refuses the question.
      const GLint border = ofLevel(source.firstLevel, GL_TEXTURE_BORDER);
      require(!gl_.succeeded() || border == 0, CL_INVALID_OPERATION, "the texture has a border");
    }
    findFormat(source, source.firstLevel);

    const bool hasMipmaps = immutable_ || levelsAgree(base, last);
    if (wantsAll) {
      require(hasMipmaps, CL_INVALID_GL_OBJECT, "the texture's mipmaps are incomplete");
      source.shape.levels = last - base + 1;
    }
    source.complete = (immutable_ || levelsAgree(base, base)) && filtersSuit(*source.format, hasMipmaps);
    source.bindable = source.sized && source.complete && source.firstLevel >= base &&
                      (source.firstLevel == base || hasMipmaps) && isReinterpretable();
    return source;
  }

 private:
  static bool isDefined(const vulkan::ImageShape& shape) {
    return std::min({shape.width, shape.height, shape.depth, shape.layers}) != 0;
  }

  GLint ofTexture(GLenum parameter) const {
    GLint value = 0;
    gl_.GetTexParameteriv(target_.binding, parameter, &value);
    return value;
  }
  GLint ofImage(GLenum image, GLint level, GLenum parameter) const {
    GLint value = 0;
    gl_.GetTexLevelParameteriv(image, level, parameter, &value);
    return value;
  }
  GLint ofLevel(GLint level, GLenum parameter) const { return ofImage(target_.name, level, parameter); }

  vulkan::ImageShape shapeOf(GLenum image, GLint level) const {
    vulkan::ImageShape shape{
        .dimensions = target_.dimensions, .arrayed = target_.arrayed, .multisampled = target_.multisampled};
    shape.width = ofImage(image, level, GL_TEXTURE_WIDTH);
    (target_.dimensions == 1 ? shape.layers : shape.height) = ofImage(image, level, GL_TEXTURE_HEIGHT);
    if (target_.dimensions > 1)
      (target_.arrayed ? shape.layers : shape.depth) = ofImage(image, level, GL_TEXTURE_DEPTH);
    if (target_.multisampled) shape.samples = std::max(ofImage(image, level, GL_TEXTURE_SAMPLES), 1);
    return shape;
  }

  /// The base level, and the one that OpenGL calls q.
  std::pair<GLint, GLint> levelRange() const {
    if (!target_.mipmapped) return {0, 0};
    GLint base = ofTexture(GL_TEXTURE_BASE_LEVEL);
    GLint most = ofTexture(GL_TEXTURE_MAX_LEVEL);
    if (immutable_) {
      GLint levels = 1;
      while (ofLevel(levels, GL_TEXTURE_WIDTH) != 0) ++levels;
      base = std::min(base, levels - 1);
      most = std::clamp(most, base, levels - 1);
    }
    const vulkan::ImageShape shape = shapeOf(target_.name, base);
    // Asking past the last level that any texture can have is an error, which means the same here.
    gl_.succeeded();
    require(isDefined(shape) && base <= most, CL_INVALID_GL_OBJECT,
            "the texture is incomplete: it has no base level");
    const auto levels =
        static_cast<GLint>(std::bit_width(std::max({shape.width, shape.height, shape.depth})));
    return {base, std::min(base + levels - 1, most)};
  }

  /// Whether the levels, of every face, have the format and the sizes that follow from the first.
  bool levelsAgree(GLint base, GLint last) const {
    const vulkan::ImageShape shape = shapeOf(target_.name, base);
    const GLint internal = ofLevel(base, GL_TEXTURE_INTERNAL_FORMAT);
    for (const Target& image : targets) {
      for (GLint level = base; image.binding == target_.binding && level <= last; ++level) {
        const vulkan::ImageShape actual = shapeOf(image.name, level);
        if (!isDefined(actual) || actual.box().size != shape.box(level - base).size ||
            ofImage(image.name, level, GL_TEXTURE_INTERNAL_FORMAT) != internal)
          return false;
      }
    }
    return true;
  }

  bool filtersSuit(const formats::Format& format, bool hasMipmaps) const {
    if (target_.multisampled) return true;
    const GLint minifies = ofTexture(GL_TEXTURE_MIN_FILTER);
    if (minifies != GL_NEAREST && minifies != GL_LINEAR && !hasMipmaps) return false;
    return format.numbers() == formats::Numbers::Float ||
           ((minifies == GL_NEAREST || minifies == GL_NEAREST_MIPMAP_NEAREST) &&
            ofTexture(GL_TEXTURE_MAG_FILTER) == GL_NEAREST);
  }

  bool isReinterpretable() const {
    return gl_.atLeast(43, 31) && (immutable_ || !gl_.embedded) &&
           ofTexture(GL_IMAGE_FORMAT_COMPATIBILITY_TYPE) == GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE;
  }

  void findFormat(Source& source, GLint level) const {
    const GLenum internal = ofLevel(level, GL_TEXTURE_INTERNAL_FORMAT);
    setFormat(source, internal, [&] {
      const bool isDepth = ofLevel(level, GL_TEXTURE_DEPTH_SIZE) != 0;
      return resolve(internal, ofLevel(level, isDepth ? GL_TEXTURE_DEPTH_TYPE : GL_TEXTURE_RED_TYPE),
                     ofLevel(level, isDepth ? GL_TEXTURE_DEPTH_SIZE : GL_TEXTURE_RED_SIZE));
    });
  }

  const Functions& gl_;
  const Target& target_;
  const bool immutable_ = target_.mipmapped && ofTexture(GL_TEXTURE_IMMUTABLE_FORMAT) != 0;
};

Source inspectTexture(const Functions& gl, const Origin& origin) {
  require(gl.IsTexture(origin.name), CL_INVALID_GL_OBJECT, "the name is not that of an OpenGL texture");
  const Bound bound(gl.BindTexture, origin.target->binding, origin.name);
  require(gl.succeeded(), CL_INVALID_GL_OBJECT, "the texture is not of the type that texture_target says");
  const TextureInspector inspector(gl, *origin.target);
  if (origin.target->name != GL_TEXTURE_BUFFER) return inspector.texture(origin.level);
  require(origin.level == 0, CL_INVALID_MIP_LEVEL, "miplevel must be 0 for a buffer texture");
  return inspector.bufferTexture();
}

}  // namespace

const Target* Target::find(GLenum name) {
  const auto* found = std::ranges::find(targets, name, &Target::name);
  return found == std::end(targets) ? nullptr : found;
}

const Target& Target::of(const vulkan::ImageShape& shape) {
  return *std::ranges::find_if(targets, [&](const Target& target) {
    return target.dimensions == shape.dimensions && target.arrayed == shape.arrayed &&
           target.multisampled == shape.multisampled;
  });
}

std::string Origin::text() const {
  const char* kind = target->name == GL_RENDERBUFFER ? "renderbuffer" : "buffer";
  return fmt::format("{} {}", target->isTexture() ? "texture" : kind, name);
}

bool Source::matches(const Source& other) const {
  return format == other.format && shape.box().size == other.shape.box().size &&
         shape.levels == other.shape.levels && shape.samples == other.shape.samples && bytes == other.bytes;
}

Source inspect(const Functions& gl, const Origin& origin) {
  if (origin.target->isTexture()) return inspectTexture(gl, origin);
  if (origin.target->name == GL_RENDERBUFFER) return inspectRenderbuffer(gl, origin.name);
  return {.buffer = origin.name, .bytes = bufferSize(gl, origin.name)};
}

}  // namespace scoria::gl
