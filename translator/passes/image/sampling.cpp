#include "translator/passes/image/sampling.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "translator/passes/image/pixels.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator::image {
namespace {

using namespace ir;
using Addressing = SamplerMode::Addressing;

/// What OpenCL leaves undefined becomes the nearest thing that is defined.
SamplerMode effectiveMode(SamplerMode mode, const ImageClass& view, Type coordinate) {
  if (coordinate.isInt()) mode.normalized = mode.linear = false;
  if (pixelType(view).isInt()) mode.linear = mode.linearMipmaps = false;
  if (view.levels == 1) mode.linearMipmaps = false;
  if (mode.addressing == Addressing::None || (mode.addressing > Addressing::Clamp && !mode.normalized))
    mode.addressing = Addressing::ClampToEdge;
  return mode;
}

class Sampling {
 public:
  Sampling(const BoundImage& image, const BoundSampler& sampler, Value* coordinate)
      : image_(image),
        b_(image.b),
        axes_(image.type.axes),
        samplerArgument_(sampler.argument),
        mode_(effectiveMode(sampler.mode, image.view, coordinate->type())),
        coordinates_(b_.lanes(coordinate)) {}

  Value* pixel(List<Value*> detail) {
    const bool hasLevels = image_.view.levels > 1;
    Value* level = hasLevels ? boundedLevel(detail) : real(0);
    if (deviceFilters())
      return decodeTexel(b_, image_.view, image_.view.filtersSlices ? filterOnDevice(level) : blendSlices());
    if (!hasLevels) return pixelAt(b_.zero(i32));
    if (!mode_.linearMipmaps) return pixelAt(toInteger(apply(GLSLstd450Ceil, minus(level, real(0.5)))));
    Value* finer = apply(GLSLstd450Floor, level);
    Value* first = pixelAt(toInteger(finer));
    return blend(first, pixelAt(toInteger(apply(GLSLstd450Ceil, level))), minus(level, finer));
  }

 private:
  /// An index within the image, and with a border, whether it was there to begin with.
  struct Tap {
    Value* index;
    Value* isInside = nullptr;
  };
  /// The one or two pixels that count along an axis, and the second's weight.
  struct Span {
    std::vector<Tap> taps;
    Value* weight = nullptr;
  };

  Value* real(double value) const { return b_.floatConstant(f32, value); }
  Value* apply(uint32_t function, Value* x) { return b_.glsl(function, {x}); }
  Value* minus(Value* x, Value* y) { return b_.binary(Op::FSub, x, y); }
  Value* times(Value* x, Value* y) { return b_.binary(Op::FMul, x, y); }
  Value* toFloat(Value* x) { return b_.emit(Op::ConvertSToF, f32, {x}); }
  Value* toInteger(Value* x) { return b_.emit(Op::ConvertFToS, i32, {x}); }
  Value* last(Value* size) { return b_.binaryWith(Op::ISub, size, 1); }
  Value* clampToEdge(Value* index, Value* size) {
    return b_.glsl(GLSLstd450SClamp, {index, b_.zero(i32), last(size)});
  }
  /// As far outside the image as before, but within the range of an integer.
  Value* tamed(Value* x) { return b_.glsl(GLSLstd450NClamp, {x, real(-1), real(1 << 30)}); }

  Value* blend(Value* first, Value* second, Value* weight) {
    Value* part = times(first, b_.splat(minus(real(1), weight), 4));
    return b_.binary(Op::FAdd, part, times(second, b_.splat(weight, 4)));
  }

  Value* squaredLength(Value* gradient) {
    Value* sum = real(0);
    for (unsigned axis = 0; axis < axes_; ++axis) {
      Value* step = b_.extract(gradient, axis);
      if (mode_.normalized) step = times(step, toFloat(image_.size(axis)));
      sum = b_.binary(Op::FAdd, sum, times(step, step));
    }
    return sum;
  }

  Value* boundedLevel(List<Value*> detail) {
    Value* level = detail[0];
    if (detail.size() == 2) {
      Value* longer = b_.glsl(GLSLstd450NMax, {squaredLength(detail[0]), squaredLength(detail[1])});
      level = times(apply(GLSLstd450Log2, b_.glsl(GLSLstd450NMax, {longer, real(1)})), real(0.5));
    }
    if (samplerArgument_) {
      const auto bound = [&](ParameterKind kind) {
        return b_.bitcast(readParameter(b_, i32, kind, *samplerArgument_), f32);
      };
      level = b_.glsl(GLSLstd450NMax, {level, bound(ParameterKind::SamplerLeastLevel)});
      level = b_.glsl(GLSLstd450NMin, {level, bound(ParameterKind::SamplerGreatestLevel)});
    }
    return b_.glsl(GLSLstd450NClamp, {level, real(0), real(image_.view.levels - 1)});
  }

  bool deviceFilters() const {
    const ImageClass& view = image_.view;
    const ImageType& type = image_.type;
    return mode_.linear && view.filters && view.packedBits[0] == 0 && !view.convertsSrgb && !type.writable &&
           !type.isBuffer && !type.isMultisampled &&
           ((mode_.normalized && view.filtersSlices) || view.levels == 1);
  }

  Value* normalize(Value* coordinate, unsigned axis) {
    return b_.binary(Op::FDiv, coordinate, toFloat(image_.size(axis)))->set(Flag::Native);
  }

  /// `slice`, if given, replaces the third coordinate with the middle of that slice.
  Value* filterOnDevice(Value* level, Value* slice = nullptr) {
    SamplerMode mode = mode_;
    std::vector<Value*> at(coordinates_.begin(), coordinates_.begin() + axes_);
    // Vulkan has unnormalised coordinates for plain 1D and 2D images only.
    if (!mode.normalized && (image_.type.isArray || axes_ == 3)) {
      mode.normalized = true;
      for (unsigned axis = 0; axis < axes_; ++axis) at[axis] = normalize(at[axis], axis);
    }
    if (slice != nullptr) at[2] = normalize(b_.binary(Op::FAdd, toFloat(slice), real(0.5)), 2);
    if (image_.type.isArray) at.push_back(apply(GLSLstd450RoundEven, coordinates_[axes_]));
    return image_.filter(at, level, mode);
  }

  /// The device filters within each of two slices, and the shader between them.
  Value* blendSlices() {
    const Span along = span(coordinates_[2], image_.size(2));
    const auto slice = [&](const Tap& tap) {
      return orBorder(filterOnDevice(real(0), tap.index), tap.isInside);
    };
    Value* first = slice(along.taps[0]);
    return blend(first, slice(along.taps[1]), along.weight);
  }

  Value* orBorder(Value* texel, Value* isInside) {
    return isInside == nullptr ? texel : b_.select(isInside, texel, b_.zero(texel->type()));
  }

  Value* inPixels(Value* s, Value* size) {
    if (mode_.addressing == Addressing::Repeat) s = minus(s, apply(GLSLstd450Floor, s));
    if (mode_.addressing == Addressing::MirroredRepeat) {
      Value* nearestEven = times(apply(GLSLstd450RoundEven, times(s, real(0.5))), real(2));
      s = apply(GLSLstd450FAbs, minus(s, nearestEven));
    }
    return mode_.normalized ? times(s, toFloat(size)) : s;
  }

  Tap tap(Value* index, Value* size) {
    if (mode_.addressing == Addressing::Clamp)
      return {b_.glsl(GLSLstd450UMin, {index, last(size)}), b_.unsignedLess(index, size)};
    if (mode_.addressing != Addressing::Repeat) return {clampToEdge(index, size)};
    Value* wrapped = b_.select(b_.compareWith(Op::SLessThan, index, 0), last(size), b_.zero(i32));
    return {b_.select(b_.unsignedLess(index, size), index, wrapped)};
  }

  Span span(Value* coordinate, Value* size) {
    if (coordinate->type().isInt()) return {{tap(coordinate, size)}};
    Value* u = inPixels(coordinate, size);
    u = tamed(mode_.linear ? minus(u, real(0.5)) : u);
    Value* whole = apply(GLSLstd450Floor, u);
    Value* index = toInteger(whole);
    if (!mode_.linear) return {{tap(index, size)}};
    return {{tap(index, size), tap(b_.binaryWith(Op::IAdd, index, 1), size)}, minus(u, whole)};
  }

  Value* pixelAt(Value* level) {
    std::vector<Span> spans;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      Value* size = image_.size(axis);
      if (image_.view.levels > 1)
        size = b_.glsl(GLSLstd450UMax, {b_.binary(Op::ShiftRightLogical, size, level), b_.constant(i32, 1)});
      spans.push_back(span(coordinates_[axis], size));
    }
    if (image_.type.isArray) {
      Value* layer = coordinates_[axes_];
      if (layer->type().isFloat()) layer = toInteger(apply(GLSLstd450RoundEven, tamed(layer)));
      spans.push_back({{{clampToEdge(layer, image_.size(axes_))}}});
    }
    return combine(spans, {}, nullptr, level);
  }

  /// The pixels whose first coordinates are `at`, weighted along the remaining axes.
  Value* combine(const std::vector<Span>& spans, const std::vector<Value*>& at, Value* isInside,
                 Value* level) {
    if (at.size() == spans.size())
      return decodeTexel(b_, image_.view, orBorder(image_.fetch(at, level, b_.zero(i32)), isInside));
    const Span& span = spans[at.size()];
    std::vector<Value*> pixels;
    for (const Tap& tap : span.taps) {
      std::vector<Value*> further = at;
      further.push_back(tap.index);
      Value* stillInside = isInside == nullptr       ? tap.isInside
                           : tap.isInside == nullptr ? isInside
                                                     : b_.bitAnd(isInside, tap.isInside);
      pixels.push_back(combine(spans, further, stillInside, level));
    }
    return span.weight == nullptr ? pixels[0] : blend(pixels[0], pixels[1], span.weight);
  }

  const BoundImage& image_;
  Builder& b_;
  const unsigned axes_;
  const std::optional<uint32_t> samplerArgument_;
  const SamplerMode mode_;
  const std::vector<Value*> coordinates_;
};

}  // namespace

Value* samplePixel(const BoundImage& image, const BoundSampler& sampler, Value* coordinate,
                   List<Value*> detail) {
  return Sampling(image, sampler, coordinate).pixel(detail);
}

}  // namespace scoria::translator::image
