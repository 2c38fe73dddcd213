#pragma once

#include <functional>
#include <span>

#include "translator/ir/builder.hpp"
#include "translator/passes/translation.hpp"

namespace scoria::translator::image {

/// Runs the arm for the case that `selector` holds, or else for some other. `cases` ascend and are not empty.
ir::Value* choose(ir::Builder& b, ir::Value* selector, std::span<const uint64_t> cases,
                  const std::function<ir::Value*(uint64_t)>& arm);

/// One image argument, at a place in the code. It declares the descriptors that it uses.
class BoundImage {
 public:
  BoundImage(ir::Builder& builder, Translation& translation, uint32_t argument, const ImageClass& imageClass,
             bool isFenced);

  ir::Builder& b;
  const ImageType type;
  const ImageClass view;

  ir::Value* parameter(ParameterKind kind, ir::Type held = ir::i32) const;
  /// In pixels at level 0, or in layers for the axis after the image's own.
  ir::Value* size(unsigned axis) const;

  // Coordinates are a value for each axis, and one for the layer. A multisampled image is bound as an
  // array, with the samples of a pixel in consecutive layers. Those of a fetch from ImageClass::rows must be
  // within the image.
  ir::Value* fetch(ir::List<ir::Value*> coordinates, ir::Value* level, ir::Value* sample) const;
  ir::Value* filter(ir::List<ir::Value*> coordinates, ir::Value* level, SamplerMode mode) const;
  ir::Value* store(ir::List<ir::Value*> coordinates, ir::Value* level, ir::Value* texel) const;

 private:
  uint64_t bind(const Descriptor& descriptor) const;
  uint64_t bindView(uint64_t level) const;
  /// A storage view has one level, so the shader branches to the view of the one that it wants.
  ir::Value* accessStorage(ir::Op op, ir::Type result, ir::List<ir::Value*> operands, ir::Value* level) const;

  Translation& translation_;
  Reflection& reflection_;
  uint32_t argument_;
  bool isCoherent_;
};

}  // namespace scoria::translator::image
