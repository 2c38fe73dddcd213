#pragma once

// The largest input that the reader takes.

#include <cstdint>

namespace scoria::translator::reader {

inline constexpr uint64_t maxModuleBytes = uint64_t{128} << 20;
inline constexpr uint32_t maxIdBound = 1U << 22;
inline constexpr uint32_t maxNesting = 255;  ///< Of types, and of constant expressions.
inline constexpr uint32_t maxParameters = 4096;
inline constexpr uint64_t maxArgumentBytes = 1U << 16;
inline constexpr uint64_t maxTypeBytes = uint64_t{4} << 30;
inline constexpr uint64_t maxAlignment = 1U << 16;
/// Of all initialisers together, not counting the zeros with which they end.
inline constexpr uint64_t maxInitializerBytes = uint64_t{128} << 20;
inline constexpr uint64_t maxInitializerElements = 1U << 24;
inline constexpr uint32_t maxValues = 1U << 23;  ///< In the IR of a whole program.
/// Of a kernel with every call inlined, which is what a Vulkan driver makes of it.
inline constexpr uint64_t maxInlinedSize = 1U << 24;
inline constexpr uint32_t maxCallDepth = 1024;
/// Callees, local variables and group functions, in all the functions of each kernel, summed over the
/// kernels.
inline constexpr uint64_t maxReferences = 1U << 23;
inline constexpr uint32_t maxUnrollCount = 4096;  ///< A hint with a larger one is dropped.

}  // namespace scoria::translator::reader
