#pragma once

// Passes that remove what Vulkan, or this device, does not have.

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Cuts every vector of more than four lanes into pieces of four or fewer, in loads, stores, phis and calls
/// too. Needs OpenCL and Printf instructions to have been lowered.
void splitWideVectors(Translation& translation);

}  // namespace scoria::translator
