#pragma once

#include <optional>

#include "translator/passes/image/bound_image.hpp"

namespace scoria::translator::image {

struct BoundSampler {
  SamplerMode mode;
  std::optional<uint32_t> argument;  ///< Absent for a literal.
};

/// The pixel that OpenCL's addressing and filtering give. `detail` is a level, or two gradients.
///
/// A device's nearest filter may round a coordinate across a pixel's edge, so the shader finds the pixel and
/// fetches it. Linear filtering is the device's wherever it offers it.
ir::Value* samplePixel(const BoundImage& image, const BoundSampler& sampler, ir::Value* coordinate,
                       ir::List<ir::Value*> detail);

}  // namespace scoria::translator::image
