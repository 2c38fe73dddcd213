#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scoria::fuzz {

// Every generated kernel is `k_SEED(global uint* out, const global uint* in, local uint* scratch, uint
// seed)`.
inline constexpr unsigned groupSize = 16;
inline constexpr unsigned groupCount = 2;
inline constexpr unsigned inputWords = 64;
inline constexpr unsigned scratchWords = 16 * groupSize;
/// The last word is a counter that all share.
inline constexpr unsigned outputWords = 32 * groupSize * groupCount + 1;

/// OpenCL C with a generic address space and exactly one right result. An indented line, or a block from `{`
/// at the end of one to the matching `}`, can be deleted without making it ill-defined. The texts of
/// different seeds can be joined into one program.
std::string generateKernel(uint32_t seed);
std::vector<uint32_t> generateInput(uint32_t seed);

inline std::string kernelName(uint32_t seed) { return "k_" + std::to_string(seed); }

}  // namespace scoria::fuzz
