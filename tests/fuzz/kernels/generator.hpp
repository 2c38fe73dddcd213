#pragma once

#include <cstdint>
#include <string>

namespace scoria::fuzz {

// Every generated kernel is `k(global uint* out, const global uint* in, local uint* scratch, uint seed)`.
inline constexpr unsigned groupSize = 16;
inline constexpr unsigned groupCount = 2;
inline constexpr unsigned inputWords = 64;
inline constexpr unsigned scratchWords = 16 * groupSize;
/// The last word is a counter that all share.
inline constexpr unsigned outputWords = 32 * groupSize * groupCount + 1;

/// OpenCL C with a generic address space and exactly one right result. An indented line, or a block from `{`
/// at the end of one to the matching `}`, can be deleted without making it ill-defined.
std::string generateKernel(uint32_t seed);

}  // namespace scoria::fuzz
