#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scoria::cli {

/// A Vulkan shader as "spv", "spvasm", "c", "glsl" or "msl". Throws when the language cannot express it.
std::string emit(const std::vector<uint32_t>& spirv, const std::string& format);

}  // namespace scoria::cli
