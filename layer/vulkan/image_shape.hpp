#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "layer/vulkan/region.hpp"

namespace scoria::vulkan {

/// Texels along x, y and z. The layers of an array count along z, those of a 1D array too.
using Texels = std::array<uint32_t, 3>;

/// A box of texels in one level of an image.
struct Box {
  Texels origin{};
  Texels size{1, 1, 1};
  uint32_t level = 0;

  Extent extent(uint32_t texelBytes) const { return {uint64_t{size[0]} * texelBytes, size[1], size[2]}; }
};

struct ImageShape {
  uint32_t dimensions = 2;  ///< Not counting layers.
  bool arrayed = false;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t layers = 1;
  uint32_t levels = 1;
  uint32_t samples = 1;
  bool multisampled = false;  ///< OpenGL has such textures with one sample, too.

  bool operator==(const ImageShape&) const = default;

  bool hasSlices() const { return arrayed || dimensions == 3; }
  /// All of a level.
  Box box(uint32_t level = 0) const {
    const auto shrunk = [&](uint32_t size) { return std::max(size >> level, 1U); };
    return {.size = {shrunk(width), shrunk(height), shrunk(depth) * layers * samples}, .level = level};
  }
};

}  // namespace scoria::vulkan
