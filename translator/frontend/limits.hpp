#pragma once

// The largest source that the compiler takes, and the most that it makes of one.

#include <cstdint>

namespace scoria::frontend {

/// Of a source, and of each file that it includes.
inline constexpr uint64_t maxSourceBytes = uint64_t{256} << 20;
inline constexpr uint64_t maxIncludes = 1 << 16;
inline constexpr uint64_t maxMacroTokens = 1 << 25;  ///< A macro's name and definition count for each use.
inline constexpr uint64_t maxTokens = 1 << 24;       ///< After preprocessing.
/// Later ones are dropped.
inline constexpr unsigned maxWarnings = 1000;
/// The instructions that `always_inline` may add to a program.
inline constexpr uint64_t maxForcedInlining = 1 << 22;
/// A loop that would come to more instructions is not unrolled, whatever its pragma says.
inline constexpr uint64_t maxUnrolledSize = 1 << 17;
inline constexpr uint64_t maxCompilerMemory = uint64_t{4} << 30;

}  // namespace scoria::frontend
