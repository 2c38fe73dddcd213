#pragma once

#include "layer/vulkan/region.hpp"

namespace scoria::vulkan {

/// How the host's own copy treats its caches.
enum class Caching : uint8_t {
  Normal,
  BypassWrites,  ///< For a destination that is uncached, or too large to stay in the cache.
  BypassReads,   ///< For an uncached source, from which ordinary loads fetch a few bytes at a time.
};

/// From this size on, a copy is shared among threads.
inline constexpr uint64_t sharedCopyBytes = 1 << 20;

/// The choice for ordinary memory that receives `bytes` in all.
constexpr Caching cachingFor(uint64_t bytes) {
  return bytes >= 16 << 20 ? Caching::BypassWrites : Caching::Normal;
}

/// Copies a region. When it returns, a device can be told to read the destination.
void copyOnHost(const std::byte* from, std::byte* to, const Region& region,
                Caching caching = Caching::Normal);

}  // namespace scoria::vulkan
