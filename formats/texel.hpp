#pragma once

#include <array>
#include <cstddef>

#include "formats/format.hpp"

namespace scoria::formats {

/// Room for a texel of any format.
using Texel = std::array<std::byte, 16>;

/// The texel that write_image stores for a colour: four floats or 32-bit integers, or one float of depth.
Texel encode(const Format& format, const void* color);

}  // namespace scoria::formats
