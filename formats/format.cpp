#include "formats/format.hpp"

#include <CL/cl_gl.h>
#include <GL/glcorearb.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>

namespace scoria::formats {
namespace {

// clang-format off
#define NAME(constant) Name{constant, #constant}
#define VULKAN(suffix) Name{VK_FORMAT_##suffix, "VK_FORMAT_" #suffix}
#define ROW(order, type, vulkan, storage, bytes, swizzle, packing) \
  {order, #order}, {type, #type}, VULKAN(vulkan), VULKAN(storage), bytes, swizzle, Packing::packing
#define PLAIN(order, type, vulkan, bytes, gl) \
  Format{{order, #order}, {type, #type}, VULKAN(vulkan), VULKAN(vulkan), bytes, "rgba", Packing::None, {gl, #gl}}

/// The formats that have a VkFormat to themselves.
constexpr std::array native{
  Format{ROW(CL_RGBA, CL_UNORM_INT8, R8G8B8A8_UNORM, R8G8B8A8_UNORM, 4, "rgba", None), NAME(GL_RGBA8), NAME(GL_RGBA)},
  PLAIN(CL_RGBA, CL_SNORM_INT8,     R8G8B8A8_SNORM,       4, GL_RGBA8_SNORM),
  PLAIN(CL_RGBA, CL_UNORM_INT16,    R16G16B16A16_UNORM,   8, GL_RGBA16),
  PLAIN(CL_RGBA, CL_SNORM_INT16,    R16G16B16A16_SNORM,   8, GL_RGBA16_SNORM),
  PLAIN(CL_RGBA, CL_HALF_FLOAT,     R16G16B16A16_SFLOAT,  8, GL_RGBA16F),
  PLAIN(CL_RGBA, CL_FLOAT,          R32G32B32A32_SFLOAT, 16, GL_RGBA32F),
  PLAIN(CL_RGBA, CL_SIGNED_INT8,    R8G8B8A8_SINT,        4, GL_RGBA8I),
  PLAIN(CL_RGBA, CL_SIGNED_INT16,   R16G16B16A16_SINT,    8, GL_RGBA16I),
  PLAIN(CL_RGBA, CL_SIGNED_INT32,   R32G32B32A32_SINT,   16, GL_RGBA32I),
  PLAIN(CL_RGBA, CL_UNSIGNED_INT8,  R8G8B8A8_UINT,        4, GL_RGBA8UI),
  PLAIN(CL_RGBA, CL_UNSIGNED_INT16, R16G16B16A16_UINT,    8, GL_RGBA16UI),
  PLAIN(CL_RGBA, CL_UNSIGNED_INT32, R32G32B32A32_UINT,   16, GL_RGBA32UI),

  PLAIN(CL_RG, CL_UNORM_INT8,     R8G8_UNORM,    2, GL_RG8),
  PLAIN(CL_RG, CL_SNORM_INT8,     R8G8_SNORM,    2, GL_RG8_SNORM),
  PLAIN(CL_RG, CL_UNORM_INT16,    R16G16_UNORM,  4, GL_RG16),
  PLAIN(CL_RG, CL_SNORM_INT16,    R16G16_SNORM,  4, GL_RG16_SNORM),
  PLAIN(CL_RG, CL_HALF_FLOAT,     R16G16_SFLOAT, 4, GL_RG16F),
  PLAIN(CL_RG, CL_FLOAT,          R32G32_SFLOAT, 8, GL_RG32F),
  PLAIN(CL_RG, CL_SIGNED_INT8,    R8G8_SINT,     2, GL_RG8I),
  PLAIN(CL_RG, CL_SIGNED_INT16,   R16G16_SINT,   4, GL_RG16I),
  PLAIN(CL_RG, CL_SIGNED_INT32,   R32G32_SINT,   8, GL_RG32I),
  PLAIN(CL_RG, CL_UNSIGNED_INT8,  R8G8_UINT,     2, GL_RG8UI),
  PLAIN(CL_RG, CL_UNSIGNED_INT16, R16G16_UINT,   4, GL_RG16UI),
  PLAIN(CL_RG, CL_UNSIGNED_INT32, R32G32_UINT,   8, GL_RG32UI),

  PLAIN(CL_R, CL_UNORM_INT8,     R8_UNORM,   1, GL_R8),
  PLAIN(CL_R, CL_SNORM_INT8,     R8_SNORM,   1, GL_R8_SNORM),
  PLAIN(CL_R, CL_UNORM_INT16,    R16_UNORM,  2, GL_R16),
  PLAIN(CL_R, CL_SNORM_INT16,    R16_SNORM,  2, GL_R16_SNORM),
  PLAIN(CL_R, CL_HALF_FLOAT,     R16_SFLOAT, 2, GL_R16F),
  PLAIN(CL_R, CL_FLOAT,          R32_SFLOAT, 4, GL_R32F),
  PLAIN(CL_R, CL_SIGNED_INT8,    R8_SINT,    1, GL_R8I),
  PLAIN(CL_R, CL_SIGNED_INT16,   R16_SINT,   2, GL_R16I),
  PLAIN(CL_R, CL_SIGNED_INT32,   R32_SINT,   4, GL_R32I),
  PLAIN(CL_R, CL_UNSIGNED_INT8,  R8_UINT,    1, GL_R8UI),
  PLAIN(CL_R, CL_UNSIGNED_INT16, R16_UINT,   2, GL_R16UI),
  PLAIN(CL_R, CL_UNSIGNED_INT32, R32_UINT,   4, GL_R32UI),

  Format{ROW(CL_BGRA,  CL_UNORM_INT8, B8G8R8A8_UNORM, R8G8B8A8_UNORM, 4, "rgba", None), {}, NAME(GL_BGRA)},
  Format{ROW(CL_sRGBA, CL_UNORM_INT8, R8G8B8A8_SRGB,  R8G8B8A8_UNORM, 4, "rgba", Srgb), NAME(GL_SRGB8_ALPHA8)},
  Format{ROW(CL_sBGRA, CL_UNORM_INT8, B8G8R8A8_SRGB,  R8G8B8A8_UNORM, 4, "rgba", Srgb)},

  Format{ROW(CL_RGB, CL_UNORM_SHORT_565,  R5G6B5_UNORM_PACK16,      R16_UINT, 2, "rgba", Rgb565)},
  Format{ROW(CL_RGB, CL_UNORM_SHORT_555,  A1R5G5B5_UNORM_PACK16,    R16_UINT, 2, "rgb1", Rgb555)},
  Format{ROW(CL_RGB, CL_UNORM_INT_101010, A2R10G10B10_UNORM_PACK32, R32_UINT, 4, "rgb1", Rgb101010)},

  Format{ROW(CL_DEPTH, CL_FLOAT,       D32_SFLOAT, R32_SFLOAT, 4, "rgba", None), NAME(GL_DEPTH_COMPONENT32F)},
  Format{ROW(CL_DEPTH, CL_UNORM_INT16, D16_UNORM,  R16_UNORM,  2, "rgba", None), NAME(GL_DEPTH_COMPONENT16)},
  Format{ROW(CL_DEPTH_STENCIL, CL_UNORM_INT24, D24_UNORM_S8_UINT,  R32_SFLOAT, 4, "rgba", DepthStencil), NAME(GL_DEPTH24_STENCIL8)},
  Format{ROW(CL_DEPTH_STENCIL, CL_FLOAT,       D32_SFLOAT_S8_UINT, R32_SFLOAT, 8, "rgba", DepthStencil), NAME(GL_DEPTH32F_STENCIL8)},
};

/// An order that is another with a swizzle, for every type that OpenCL allows it.
struct Reordering {
  Name order;
  uint32_t base;
  std::string_view swizzle;
};

constexpr std::array reorderings{
  Reordering{NAME(CL_BGRA),      CL_RGBA, "bgra"},
  Reordering{NAME(CL_ARGB),      CL_RGBA, "gbar"},
  Reordering{NAME(CL_ABGR),      CL_RGBA, "abgr"},
  Reordering{NAME(CL_RA),        CL_RG,   "r00g"},
  Reordering{NAME(CL_A),         CL_R,    "000r"},
  Reordering{NAME(CL_LUMINANCE), CL_R,    "rrr1"},
  Reordering{NAME(CL_INTENSITY), CL_R,    "rrrr"},
};

#undef PLAIN
#undef ROW
#undef VULKAN
#undef NAME
// clang-format on

constexpr bool isAmong(uint32_t value, std::initializer_list<uint32_t> values) {
  return std::ranges::find(values, value) != values.end();
}

constexpr Numbers numbersOf(uint32_t type) {
  if (isAmong(type, {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32})) return Numbers::Signed;
  if (isAmong(type, {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32})) return Numbers::Unsigned;
  return Numbers::Float;
}

constexpr bool allows(uint32_t order, uint32_t type) {
  const bool isReal =
      isAmong(type, {CL_UNORM_INT8, CL_SNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16, CL_HALF_FLOAT, CL_FLOAT});
  const bool isPlain = isReal || numbersOf(type) != Numbers::Float;
  switch (order) {
    case CL_R:
    case CL_A:
    case CL_RG:
    case CL_RA:
    case CL_Rx:
    case CL_RGx: return isPlain;
    case CL_RGBA: return isPlain || type == CL_UNORM_INT_101010_2;
    case CL_LUMINANCE:
    case CL_INTENSITY: return isReal;
    case CL_RGB:
    case CL_RGBx: return isAmong(type, {CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010});
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR: return isAmong(type, {CL_UNORM_INT8, CL_SNORM_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT8});
    case CL_sRGB:
    case CL_sRGBx:
    case CL_sRGBA:
    case CL_sBGRA: return type == CL_UNORM_INT8;
    case CL_DEPTH: return isAmong(type, {CL_UNORM_INT16, CL_FLOAT});
    case CL_DEPTH_STENCIL: return isAmong(type, {CL_UNORM_INT24, CL_FLOAT});
    default: return false;
  }
}

constexpr const Format* findIn(std::span<const Format> formats, uint32_t order, uint32_t type) {
  const auto found = std::ranges::find_if(
      formats, [&](const Format& format) { return format.order == order && format.type == type; });
  return found == formats.end() ? nullptr : &*found;
}

template <class Visit>
constexpr void forEachFormat(Visit visit) {
  for (const Format& format : native) visit(format);
  for (const auto& [order, base, swizzle] : reorderings) {
    for (const Format& format : native) {
      const uint32_t type = format.type.value;
      if (format.order == base && allows(order.value, type) && !findIn(native, order.value, type))
        visit(Format{order, format.type, format.vulkan, format.storage, format.texelBytes, swizzle});
    }
  }
}

constexpr auto table = [] {
  constexpr size_t size = [] {
    size_t count = 0;
    forEachFormat([&](const Format&) { ++count; });
    return count;
  }();
  std::array<Format, size> formats;
  size_t next = 0;
  forEachFormat([&](const Format& format) { formats[next++] = format; });
  return formats;
}();

}  // namespace

bool Format::isDepth() const { return order == CL_DEPTH || order == CL_DEPTH_STENCIL; }

Numbers Format::numbers() const { return numbersOf(type.value); }

std::span<const Format> all() { return table; }

const Format* find(uint32_t order, uint32_t type) { return findIn(table, order, type); }

const Format* findGl(uint32_t internalFormat) {
  const auto found = std::ranges::find_if(table, [&](const Format& format) {
    return format.gl == internalFormat || format.glUnsized == internalFormat;
  });
  return internalFormat == 0 || found == table.end() ? nullptr : &*found;
}

const Format* counterpart(const Format& format) {
  constexpr std::pair<uint32_t, uint32_t> pairs[] = {
      {CL_RGBA, CL_sRGBA}, {CL_BGRA, CL_sBGRA}, {CL_R, CL_DEPTH}};
  for (const auto& [one, other] : pairs) {
    if (format.order == one) return find(other, format.type.value);
    if (format.order == other) return find(one, format.type.value);
  }
  return nullptr;
}

bool isDefined(uint32_t order, uint32_t type) { return allows(order, type); }

std::string_view channelsOf(uint32_t order) {
  switch (order) {
    case CL_A: return "a";
    case CL_RG: return "rg";
    case CL_RA: return "ra";
    case CL_RGB: return "rgb";
    case CL_RGBA:
    case CL_sRGBA: return "rgba";
    case CL_BGRA:
    case CL_sBGRA: return "bgra";
    case CL_ARGB: return "argb";
    case CL_ABGR: return "abgr";
    default: return "r";
  }
}

}  // namespace scoria::formats
