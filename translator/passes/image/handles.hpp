#pragma once

// Until lowerImages, images and samplers are integers. An image's is the index of its argument.

#include <cstdint>
#include <initializer_list>

#include "translator/images.hpp"

namespace scoria::translator {

/// Handles below this are literal samplers. The others are this plus the index of an argument.
inline constexpr uint64_t literalSamplerCount = 20;

constexpr uint64_t samplerHandle(SamplerMode literal) {
  return static_cast<uint64_t>(literal.addressing) * 4 + (literal.normalized ? 2 : 0) +
         (literal.linear ? 1 : 0);
}

constexpr SamplerMode literalSampler(uint64_t handle) {
  return {static_cast<SamplerMode::Addressing>(handle / 4), (handle & 2) != 0, (handle & 1) != 0};
}

/// An image's type as an instruction's literal: equal for types whose coordinates and views are alike.
constexpr uint64_t imageTypeLiteral(const ImageType& type) {
  uint64_t literal = type.axes;
  for (const bool flag : {type.isBuffer, type.isArray, type.isMultisampled})
    literal = literal * 2 + (flag ? 1 : 0);
  return literal;
}

}  // namespace scoria::translator
