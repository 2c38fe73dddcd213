#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp11>

#include "translator/ir/post_order.hpp"
#include "translator/passes/image/handles.hpp"
#include "translator/passes/image/image.hpp"
#include "translator/passes/image/pixels.hpp"
#include "translator/passes/image/sampling.hpp"

namespace scoria::translator {
namespace {

using namespace ir;
using image::BoundImage;
using Handles = std::vector<uint64_t>;

/// The values that a handle is a copy of.
std::vector<Value*> sourcesOf(Value* handle) {
  std::vector<Value*> sources;
  if (const Instruction* select = handle->as(Op::Select)) return {select->operand(1), select->operand(2)};
  if (const Instruction* phi = handle->as(Op::Phi)) {
    for (size_t i = 0; i < phi->incomingCount(); ++i) sources.push_back(phi->incomingValue(i));
  } else if (const auto* argument = handle->as<ir::Argument>()) {
    for (const Use& call : argument->function()->uses())
      sources.push_back(call.user->operand(1 + argument->index()));
  }
  return sources;
}

bool fencesImages(const Module& module) {
  bool fences = false;
  forEachInstruction(module, [&](const Instruction& it) {
    if (it.op != Op::MemoryBarrier && it.op != Op::ControlBarrier) return;
    fences |= (it.literals.back() & literalOf(spv::MemorySemanticsMask::ImageMemory)) != 0;
  });
  return fences;
}

/// A kernel may read an image as the wrong kind of number, and then gets its bits.
Value* convertPixel(Builder& b, Value* pixel, Type wanted) {
  if (pixel->type().bits == 16) pixel = b.emit(Op::FConvert, pixel->type().withBits(32), {pixel});
  pixel = pixel->type().isVector() ? b.slice(pixel, 0, wanted.lanes) : b.splat(pixel, wanted.lanes);
  pixel = b.bitcast(pixel, wanted.withBits(32));
  return wanted.bits == 16 ? b.emit(Op::FConvert, wanted, {pixel}) : pixel;
}

Value* query(const BoundImage& image, const Instruction& it) {
  constexpr uint64_t firstChannelOrder = 0x10B0;
  constexpr uint64_t firstChannelType = 0x10D0;
  Builder& b = image.b;
  switch (it.literal<spv::Op>(1)) {
    case spv::Op::OpImageQueryOrder:
      return b.binaryWith(Op::ISub, image.parameter(ParameterKind::ImageChannelOrder), firstChannelOrder);
    case spv::Op::OpImageQueryFormat:
      return b.binaryWith(Op::ISub, image.parameter(ParameterKind::ImageChannelType), firstChannelType);
    case spv::Op::OpImageQueryLevels: return b.constant(i32, image.view.levels);
    case spv::Op::OpImageQuerySamples: return image.parameter(ParameterKind::ImageSamples);
    default: return image.size(it.literal<unsigned>(2));
  }
}

class ImageLowering {
 public:
  explicit ImageLowering(Translation& translation)
      : translation_(translation), isFenced_(fencesImages(translation.module)) {}

  Value* lower(Builder& b, Instruction& it) {
    if (it.op < Op::ImageRead || it.op > Op::ImageQuery) return nullptr;
    const Handles images = possible(it.operand(0), imagesFor(it));
    if (images.empty()) return b.undefined(it.type().isVoid() ? i32 : it.type());
    return image::choose(b, it.operand(0), images, [&](uint64_t argument) {
      const BoundImage image(b, translation_, static_cast<uint32_t>(argument), classOf(argument, it),
                             isFenced_);
      return access(image, it);
    });
  }

 private:
  const std::vector<translator::Argument>& arguments() const { return translation_.kernel.arguments; }

  Handles imagesFor(const Instruction& it) const {
    Handles images;
    for (size_t index = 0; index < arguments().size(); ++index) {
      const ImageType& type = arguments()[index].image;
      const bool isAllowed =
          it.op == Op::ImageQuery || (it.op == Op::ImageWrite ? type.writable : type.readable);
      if (arguments()[index].kind == ArgumentKind::Image && imageTypeLiteral(type) == it.literals[0] &&
          isAllowed)
        images.push_back(index);
    }
    return images;
  }

  Handles samplers() const {
    Handles samplers;
    for (uint64_t handle = 0; handle < literalSamplerCount + arguments().size(); ++handle) {
      if (handle < literalSamplerCount ||
          arguments()[handle - literalSamplerCount].kind == ArgumentKind::Sampler)
        samplers.push_back(handle);
    }
    return samplers;
  }

  /// Those of `all` that the handle may be. One that comes from memory may be any.
  Handles possible(Value* handle, Handles all) {
    const auto [entry, isNew] = origins_.try_emplace(handle);
    std::vector<Value*>& origins = entry->second;
    if (isNew) {
      origins = postOrder(handle, sourcesOf);
      std::erase_if(origins, [](Value* value) { return value->isUndefined() || !sourcesOf(value).empty(); });
    }
    std::erase_if(all, [&](uint64_t candidate) {
      return std::ranges::none_of(origins, [&](const Value* origin) {
        return origin->as<Constant>() == nullptr || origin->as<Constant>()->bits() == candidate;
      });
    });
    return all;
  }

  ImageClass classOf(uint64_t argument, const Instruction& it) const {
    if (argument < translation_.key.arguments.size()) return translation_.key.arguments[argument].image;
    return it.op == Op::ImageQuery ? ImageClass{} : ImageClass{.number = it.literal<ImageClass::Number>(1)};
  }

  image::BoundSampler samplerFor(uint64_t handle) const {
    if (handle < literalSamplerCount) return {literalSampler(handle)};
    const auto argument = static_cast<uint32_t>(handle - literalSamplerCount);
    const std::span<const ArgumentClass> classes = translation_.key.arguments;
    return {argument < classes.size() ? classes[argument].sampler : SamplerMode{}, argument};
  }

  Value* access(const BoundImage& image, const Instruction& it) {
    Builder& b = image.b;
    if (it.op == Op::ImageQuery) return query(image, it);
    if (it.op == Op::ImageSample) return sample(image, it);
    std::vector<Value*> at = b.lanes(it.operand(1));
    if (it.op == Op::ImageRead) {
      for (unsigned axis = 0; image.view.rows.channels != 0 && axis < at.size(); ++axis)
        at[axis] = b.glsl(GLSLstd450UMin, {at[axis], b.binaryWith(Op::ISub, image.size(axis), 1)});
      Value* texel = image.fetch(at, it.operand(2), it.operand(3));
      return convertPixel(b, image::decodeTexel(b, image.view, texel), it.type());
    }
    Value* pixel = convertPixel(b, it.operand(3), image::pixelType(image.view));
    return image.store(at, it.operand(2), image::encodePixel(b, image.view, pixel));
  }

  Value* sample(const BoundImage& image, const Instruction& it) {
    const Handles handles = possible(it.operand(1), samplers());
    if (handles.empty()) return image.b.undefined(it.type());
    return image::choose(image.b, it.operand(1), handles, [&](uint64_t handle) {
      const std::span<Value* const> detail = std::span(it.operands()).subspan(3);
      return convertPixel(image.b, image::samplePixel(image, samplerFor(handle), it.operand(2), detail),
                          it.type());
    });
  }

  Translation& translation_;
  const bool isFenced_;
  std::map<const Value*, std::vector<Value*>> origins_;
};

}  // namespace

void lowerImages(Translation& translation) {
  translation.reflection.argumentAccess.resize(translation.kernel.arguments.size());
  ImageLowering lowering(translation);
  rewrite(translation.module, [&](Builder& b, Instruction& it) { return lowering.lower(b, it); });
}

}  // namespace scoria::translator
