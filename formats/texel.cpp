#include "formats/texel.hpp"

#include <CL/cl.h>
#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace scoria::formats {
namespace {

int32_t normalize(float value, float least, int32_t scale) {
  if (std::isnan(value)) return 0;
  return static_cast<int32_t>(std::rint(std::clamp(value, least, 1.0F) * static_cast<float>(scale)));
}

float toSrgb(double linear) {
  return static_cast<float>(linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

uint32_t convert(uint32_t type, uint32_t bits) {
  const auto real = std::bit_cast<float>(bits);
  const auto whole = std::bit_cast<int32_t>(bits);
  switch (type) {
    case CL_UNORM_INT8: return normalize(real, 0, UINT8_MAX);
    case CL_UNORM_INT16: return normalize(real, 0, UINT16_MAX);
    case CL_SNORM_INT8: return normalize(real, -1, INT8_MAX);
    case CL_SNORM_INT16: return normalize(real, -1, INT16_MAX);
    case CL_HALF_FLOAT: return cl_half_from_float(real, CL_HALF_RTE);
    case CL_SIGNED_INT8: return std::clamp(whole, INT8_MIN, INT8_MAX);
    case CL_SIGNED_INT16: return std::clamp(whole, INT16_MIN, INT16_MAX);
    case CL_UNSIGNED_INT8: return std::min<uint32_t>(bits, UINT8_MAX);
    case CL_UNSIGNED_INT16: return std::min<uint32_t>(bits, UINT16_MAX);
    default: return bits;
  }
}

Texel pack(const std::array<uint32_t, 4>& color, const std::array<int, 3>& widths) {
  std::array<uint32_t, 4> words{};
  for (size_t i = 0; i < widths.size(); ++i)
    words[0] = words[0] << widths[i] | normalize(std::bit_cast<float>(color[i]), 0, (1 << widths[i]) - 1);
  return std::bit_cast<Texel>(words);
}

}  // namespace

Texel encode(const Format& format, const void* color) {
  std::array<uint32_t, 4> rgba{};
  std::memcpy(rgba.data(), color, format.isDepth() ? sizeof(float) : sizeof rgba);
  switch (format.packing) {
    case Packing::Rgb565: return pack(rgba, {5, 6, 5});
    case Packing::Rgb555: return pack(rgba, {5, 5, 5});
    case Packing::Rgb101010: return pack(rgba, {10, 10, 10});
    case Packing::Srgb:
      for (uint32_t& bits : std::span(rgba).first(3))
        bits = std::bit_cast<uint32_t>(toSrgb(std::bit_cast<float>(bits)));
      break;
    case Packing::None:
    case Packing::DepthStencil: break;
  }
  const std::string_view channels = channelsOf(format.order.value);
  const size_t channelBytes = format.texelBytes / channels.size();
  Texel texel{};
  for (size_t place = 0; place < channels.size(); ++place) {
    const uint32_t value = convert(format.type.value, rgba[std::string_view("rgba").find(channels[place])]);
    std::memcpy(&texel[place * channelBytes], &value, std::min(channelBytes, sizeof value));
  }
  return texel;
}

}  // namespace scoria::formats
