#include "translator/passes/image/bound_image.hpp"

#include <algorithm>
#include <numeric>

#include "translator/passes/image/pixels.hpp"
#include "translator/passes/image/texel_rows.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator::image {

using namespace ir;

Value* choose(Builder& b, Value* selector, std::span<const uint64_t> cases,
              const std::function<Value*(uint64_t)>& arm) {
  if (cases.size() == 1) return arm(cases[0]);
  const size_t half = cases.size() / 2;
  return b.ifElse(
      b.compareWith(Op::ULessThan, selector, cases[half]),
      [&] { return choose(b, selector, cases.first(half), arm); },
      [&] { return choose(b, selector, cases.subspan(half), arm); });
}

BoundImage::BoundImage(Builder& builder, Translation& translation, uint32_t argument,
                       const ImageClass& imageClass, bool isFenced)
    : b(builder),
      type(translation.kernel.arguments[argument].image),
      view(imageClass),
      translation_(translation),
      reflection_(translation.reflection),
      argument_(argument),
      isCoherent_(isFenced && type.readable && type.writable) {}

Value* BoundImage::parameter(ParameterKind kind, Type held) const {
  return readParameter(b, held, kind, argument_);
}

Value* BoundImage::size(unsigned axis) const {
  using enum ParameterKind;
  return parameter(axis == type.axes ? ImageLayers : std::array{ImageWidth, ImageHeight, ImageDepth}[axis]);
}

uint64_t BoundImage::bind(const Descriptor& descriptor) const {
  std::vector<Descriptor>& descriptors = reflection_.descriptors;
  const auto binding = static_cast<size_t>(std::ranges::find(descriptors, descriptor) - descriptors.begin());
  if (binding == descriptors.size()) descriptors.push_back(descriptor);
  return binding;
}

uint64_t BoundImage::bindView(uint64_t level) const {
  using enum Descriptor::Kind;
  const Descriptor::Kind readOnly = type.isBuffer ? UniformTexelBuffer : SampledImage;
  const Descriptor::Kind storage = type.isBuffer ? StorageTexelBuffer : StorageImage;
  return bind({.kind = type.writable ? storage : readOnly,
               .argument = argument_,
               .level = static_cast<uint8_t>(level),
               .number = view.number,
               .storageFormat = type.writable ? view.storageFormat : uint8_t{0}});
}

Value* BoundImage::accessStorage(Op op, Type result, List<Value*> operands, Value* level) const {
  std::vector<uint64_t> levels(view.levels);
  std::iota(levels.begin(), levels.end(), 0);
  if (const auto* known = level->as<Constant>()) levels = {std::min(known->bits(), levels.back())};
  return choose(b, level, levels, [&](uint64_t chosen) {
    return b.emit(op, result, operands, {bindView(chosen)})->set(Flag::Coherent, isCoherent_);
  });
}

Value* BoundImage::fetch(List<Value*> coordinates, Value* level, Value* sample) const {
  reflection_.argumentAccess[argument_].reads = true;
  if (view.rows.channels != 0) return loadTexel(*this, translation_, coordinates);
  std::vector<Value*> at(coordinates.begin(), coordinates.end());
  if (type.isMultisampled) {
    at.resize(3, b.zero(i32));
    at[2] = b.add(b.multiply(at[2], parameter(ParameterKind::ImageSamples)), sample);
  }
  std::vector<Value*> operands{b.construct(at)};
  if (type.writable) return accessStorage(Op::TexelFetch, texelType(view), operands, level);
  if (!type.isBuffer) operands.push_back(level);
  return b.emit(Op::TexelFetch, texelType(view), operands, {bindView(0)});
}

Value* BoundImage::filter(List<Value*> coordinates, Value* level, SamplerMode mode) const {
  reflection_.argumentAccess[argument_].reads = true;
  return b.emit(Op::TexelFilter, texelType(view), {b.construct(coordinates), level},
                {bindView(0), bind({.kind = Descriptor::Kind::Sampler, .sampler = mode})});
}

Value* BoundImage::store(List<Value*> coordinates, Value* level, Value* texel) const {
  reflection_.argumentAccess[argument_].writes = true;
  return accessStorage(Op::TexelStore, voidType, {b.construct(coordinates), texel}, level);
}

}  // namespace scoria::translator::image
