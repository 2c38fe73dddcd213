#pragma once

// How OpenCL, Vulkan and OpenGL name each image format. All of it comes from the table in format.cpp.

#include <cstdint>
#include <span>
#include <string_view>

namespace scoria::formats {

/// What stands between a colour and the components of a storage view.
enum class Packing : uint8_t {
  None,
  Srgb,    ///< Red, green and blue are encoded.
  Rgb565,  ///< In one unsigned integer, red highest; so are the next two.
  Rgb555,
  Rgb101010,
  DepthStencil,  ///< The depth alone, as a float. The host cannot reach the texels.
};

/// Which family of read_image and write_image calls goes with a format.
enum class Numbers : uint8_t { Float, Signed, Unsigned };

/// A constant of one of the three APIs, whose headers stay out of this one.
struct Name {
  uint32_t value = 0;
  std::string_view text;

  constexpr bool operator==(uint32_t other) const { return value == other; }
};

struct Format {
  Name order;    ///< cl_channel_order.
  Name type;     ///< cl_channel_type.
  Name vulkan;   ///< The VkFormat that holds the same bytes.
  Name storage;  ///< The colour VkFormat of storage and buffer views: raw, with components in memory order.
  uint32_t texelBytes = 0;
  /// What red, green, blue and alpha read of `vulkan`: one of "rgba01" each.
  std::string_view swizzle;
  Packing packing = Packing::None;
  Name gl;         ///< The sized internal format, if OpenGL has one.
  Name glUnsized;  ///< The unsized one, with GL_UNSIGNED_INT_8_8_8_8_REV.

  bool isDepth() const;
  Numbers numbers() const;
};

std::span<const Format> all();

/// These give null for a format that is not in the table.
const Format* find(uint32_t order, uint32_t type);
const Format* findGl(uint32_t internalFormat);

/// The other format that an image over an image of this one may have, or null.
const Format* counterpart(const Format& format);

/// Whether OpenCL defines the combination, be it in the table or not.
bool isDefined(uint32_t order, uint32_t type);

/// The colour channel in each place of a texel, as in "bgra".
std::string_view channelsOf(uint32_t order);

}  // namespace scoria::formats
