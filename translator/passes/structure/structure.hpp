#pragma once

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Makes the control flow of the kernel and its callees structured, as Vulkan requires, and sets the blocks'
/// merge and continue targets. Any graph is taken. Only bare returns are copied; where paths do not nest,
/// flags steer them. Paths that part meet at a merge block before each convergent instruction. Nesting stays
/// under 256 levels. It must be the last pass: merge blocks may be empty or unreachable.
void structureControlFlow(Translation& translation);

}  // namespace scoria::translator
