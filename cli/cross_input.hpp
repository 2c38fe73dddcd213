#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace scoria::cli {

/// The same shader, without what SPIRV-Cross translates wrongly: bit casts that change the number of lanes,
/// extended products other than of unsigned words, volatile accesses, and a block with several alignments.
/// `shader` is the translator's own output, whose integer types are all unsigned.
std::vector<uint32_t> simplifyForCross(std::span<const uint32_t> shader);

}  // namespace scoria::cli
