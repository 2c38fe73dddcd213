#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace scoria::translator {

/// A Shader's words, with a plain constant for each array length that follows from the specialisation
/// constants. Those are given by id, and the pipeline must get the same values.
std::vector<uint32_t> foldArrayLengths(std::span<const uint32_t> shader, std::span<const uint32_t> constants);

}  // namespace scoria::translator
