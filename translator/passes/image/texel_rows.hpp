#pragma once

#include "translator/passes/image/bound_image.hpp"

namespace scoria::translator::image {

/// The texel of an image that has ImageClass::rows, as a storage view would give it. The coordinates are
/// within the image.
ir::Value* loadTexel(const BoundImage& image, Translation& translation, ir::List<ir::Value*> coordinates);

}  // namespace scoria::translator::image
