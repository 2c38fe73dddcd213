#pragma once

// Between a view's texels and OpenCL's pixels. Both are four lanes of 32 bits.

#include "translator/images.hpp"
#include "translator/ir/builder.hpp"

namespace scoria::translator::image {

constexpr ir::Type texelType(const ImageClass& view) {
  return (view.number == ImageClass::Number::Float ? ir::f32 : ir::i32).withLanes(4);
}

constexpr bool isPacked(const ImageClass& view) {
  return view.packedBits[0] != 0 && view.number != ImageClass::Number::Float;
}

constexpr ir::Type pixelType(const ImageClass& view) {
  return isPacked(view) ? ir::f32.withLanes(4) : texelType(view);
}

ir::Value* decodeTexel(ir::Builder& b, const ImageClass& view, ir::Value* texel);
ir::Value* encodePixel(ir::Builder& b, const ImageClass& view, ir::Value* pixel);

}  // namespace scoria::translator::image
