#pragma once

#include <cstdint>
#include <vector>

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Vulkan SPIR-V for a module that has been through every pass: no source operations, vectors of at most four
/// lanes, pointers only as the addresses of accesses, and structured control flow.
std::vector<uint32_t> writeShader(const Translation& translation);

}  // namespace scoria::translator
