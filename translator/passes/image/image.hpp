#pragma once

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Turns the source operations on images into operations on the texels of bindings, and Parameters. Where a
/// handle is not a constant, the shader branches to a copy for each image or sampler that it may be. Fills in
/// Reflection::descriptors and the images' argumentAccess.
void lowerImages(Translation& translation);

}  // namespace scoria::translator
