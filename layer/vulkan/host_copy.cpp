#include "layer/vulkan/host_copy.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "layer/vulkan/lanes.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace scoria::vulkan {
namespace {

constexpr uint64_t bytesPerTask = 64 << 10;

#ifdef __x86_64__
constexpr size_t vectorBytes = sizeof(__m256i);

/// The side that bypasses the cache must be aligned.
[[gnu::target("avx2")]] void streamVectors(const std::byte* from, std::byte* to, size_t count,
                                           Caching caching) {
  const auto* source = reinterpret_cast<const __m256i*>(from);
  auto* destination = reinterpret_cast<__m256i*>(to);
  if (caching == Caching::BypassReads) {
    for (size_t i = 0; i < count; ++i)
      _mm256_storeu_si256(destination + i, _mm256_stream_load_si256(source + i));
  } else {
    for (size_t i = 0; i < count; ++i) _mm256_stream_si256(destination + i, _mm256_loadu_si256(source + i));
  }
}

void streamRow(const std::byte* from, std::byte* to, size_t size, Caching caching) {
  const auto bypassing = reinterpret_cast<uintptr_t>(caching == Caching::BypassReads ? from : to);
  const size_t head = std::min(-bypassing % vectorBytes, size);
  const size_t vectors = (size - head) / vectorBytes;
  const size_t tail = head + vectors * vectorBytes;
  std::memcpy(to, from, head);
  streamVectors(from + head, to + head, vectors, caching);
  std::memcpy(to + tail, from + tail, size - tail);
}
#endif

void copyOnThisThread(const std::byte* from, std::byte* to, const Region& region, Caching caching) {
#ifdef __x86_64__
  if (caching != Caching::Normal && __builtin_cpu_supports("avx2")) {
    // Only a fence orders streaming accesses with all others.
    _mm_mfence();
    region.forEachRow([&](uint64_t fromOffset, uint64_t toOffset) {
      streamRow(from + fromOffset, to + toOffset, region.extent.width, caching);
    });
    return _mm_sfence();
  }
#endif
  region.forEachRow([&](uint64_t fromOffset, uint64_t toOffset) {
    std::memmove(to + toOffset, from + fromOffset, region.extent.width);
  });
  if (caching != Caching::Normal) std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace

void copyOnHost(const std::byte* from, std::byte* to, const Region& region, Caching caching) {
  if (region.extent.bytes() < sharedCopyBytes) return copyOnThisThread(from, to, region, caching);
  const Pieces pieces(region, bytesPerTask);
  runOnLanes(pieces.size(), [&](uint64_t index) { copyOnThisThread(from, to, pieces[index], caching); });
}

}  // namespace scoria::vulkan
