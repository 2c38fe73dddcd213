#include "translator/passes/image/pixels.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace scoria::translator::image {
namespace {

using namespace ir;
using Channel = ImageClass::Channel;

constexpr unsigned alpha = 3;
constexpr double srgbSlope = 12.92;
constexpr double srgbOffset = 0.055;
constexpr double srgbGamma = 2.4;

Value* real(Builder& b, double value) { return b.floatConstant(f32, value); }
Value* times(Builder& b, Value* x, double factor) { return b.binary(Op::FMul, x, real(b, factor)); }
Value* plus(Builder& b, Value* x, double term) { return b.binary(Op::FAdd, x, real(b, term)); }
Value* atMost(Builder& b, Value* x, double bound) {
  return b.compare(Op::FOrdLessThanEqual, x, real(b, bound));
}

/// To [0, 1], with NaN as 0.
Value* saturate(Builder& b, Value* x) { return b.glsl(GLSLstd450NClamp, {x, real(b, 0), real(b, 1)}); }

/// The number of the nearest of `steps` equal steps, as a float.
Value* nearestStep(Builder& b, Value* x, uint32_t steps) {
  return b.glsl(GLSLstd450RoundEven, {times(b, x, steps)});
}

/// The inverse, with the last step exactly 1.
Value* fromStep(Builder& b, Value* step, uint32_t steps) {
  return b.select(atMost(b, step, steps - 1.0), times(b, step, 1.0 / steps), real(b, 1));
}

Value* quantize(Builder& b, Value* x, uint32_t steps) {
  return fromStep(b, nearestStep(b, saturate(b, x), steps), steps);
}

Value* fromSrgb(Builder& b, Value* x) {
  Value* base = times(b, plus(b, x, srgbOffset), 1 / (1 + srgbOffset));
  Value* curve = b.select(atMost(b, x, 0.999), b.glsl(GLSLstd450Pow, {base, real(b, srgbGamma)}), x);
  return b.select(atMost(b, x, 0.04045), times(b, x, 1 / srgbSlope), curve);
}

Value* toSrgb(Builder& b, Value* linear) {
  Value* x = saturate(b, linear);
  Value* power = b.glsl(GLSLstd450Pow, {x, real(b, 1 / srgbGamma)});
  Value* curve = plus(b, times(b, power, 1 + srgbOffset), -srgbOffset);
  return b.select(atMost(b, x, 0.0031308), times(b, x, srgbSlope), curve);
}

uint32_t largest(unsigned bits) { return static_cast<uint32_t>((uint64_t{1} << bits) - 1); }

std::vector<Value*> unpack(Builder& b, const ImageClass& view, Value* word) {
  std::vector<Value*> channels(4, real(b, 0));
  for (unsigned i = 0, shift = 0; i < 4 && view.packedBits[i] != 0; shift += view.packedBits[i++]) {
    const uint32_t steps = largest(view.packedBits[i]);
    Value* field = b.mask(b.shiftRight(word, shift), steps);
    channels[i] = fromStep(b, b.emit(Op::ConvertUToF, f32, {field}), steps);
  }
  return channels;
}

Value* pack(Builder& b, const ImageClass& view, const std::vector<Value*>& channels) {
  Value* word = b.zero(i32);
  for (unsigned i = 0, shift = 0; i < 4 && view.packedBits[i] != 0; shift += view.packedBits[i++]) {
    Value* step = nearestStep(b, saturate(b, channels[i]), largest(view.packedBits[i]));
    word = b.bitOr(word, b.shiftLeft(b.emit(Op::ConvertFToU, i32, {step}), shift));
  }
  return word;
}

Value* saturateInteger(Builder& b, const ImageClass& view, Value* x) {
  if (view.number == ImageClass::Number::Unsigned)
    return b.glsl(GLSLstd450UMin, {x, b.constant(i32, largest(view.integerBits))});
  const uint32_t greatest = largest(view.integerBits - 1U);
  return b.glsl(GLSLstd450SClamp, {x, b.constant(i32, ~greatest), b.constant(i32, greatest)});
}

}  // namespace

Value* decodeTexel(Builder& b, const ImageClass& view, Value* texel) {
  const Type lane = pixelType(view).scalar();
  std::vector<Value*> sources = isPacked(view) ? unpack(b, view, b.extract(texel, 0)) : b.lanes(texel);
  // A device may widen narrow channels to bytes before it makes floats of them.
  for (unsigned i = 0; !isPacked(view) && i < 4 && view.packedBits[i] != 0; ++i)
    sources[i] = quantize(b, sources[i], largest(view.packedBits[i]));
  sources.push_back(b.zero(lane));
  sources.push_back(lane.isFloat() ? real(b, 1) : b.constant(lane, 1));
  std::vector<Value*> pixel;
  for (const Channel channel : view.channels) {
    Value* source = sources.at(static_cast<size_t>(channel));
    pixel.push_back(view.convertsSrgb && pixel.size() != alpha ? fromSrgb(b, source) : source);
  }
  return b.construct(pixel);
}

Value* encodePixel(Builder& b, const ImageClass& view, Value* pixel) {
  const Type lane = pixelType(view).scalar();
  std::vector<Value*> channels;
  for (const Channel channel : {Channel::R, Channel::G, Channel::B, Channel::A}) {
    const auto source =
        static_cast<unsigned>(std::ranges::find(view.channels, channel) - view.channels.begin());
    Value* value = source <= alpha ? b.extract(pixel, source) : b.zero(lane);
    // The rounding of sRGB pixels must be exact, and a device need not store the nearest byte.
    if (view.convertsSrgb) value = quantize(b, source < alpha ? toSrgb(b, value) : value, UINT8_MAX);
    if (lane.isInt() && view.integerBits < 32) value = saturateInteger(b, view, value);
    channels.push_back(value);
  }
  return isPacked(view) ? b.splat(pack(b, view, channels), 4) : b.construct(channels);
}

}  // namespace scoria::translator::image
