#include "layer/base/hash.hpp"

#include <link.h>

#include <cinttypes>
#include <cstdio>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace scoria {
namespace {

/// If `module` holds this function, hashes its note segments, where the build id is, into `hasher`.
int hashOwnNotes(dl_phdr_info* module, size_t, void* hasher) {
  const std::span segments(module->dlpi_phdr, module->dlpi_phnum);
  const uintptr_t here = reinterpret_cast<uintptr_t>(&hashOwnNotes) - module->dlpi_addr;
  bool isOwn = false;
  for (const auto& segment : segments) {
    isOwn |= segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
  }
  if (!isOwn) return 0;
  for (const auto& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    static_cast<Hasher*>(hasher)->addBytes(reinterpret_cast<const void*>(module->dlpi_addr + segment.p_vaddr),
                                           segment.p_memsz);
  }
  return 1;
}

}  // namespace

std::string Hash::hex() const {
  char text[33];
  std::snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, high, low);
  return text;
}

Hash hashBytes(const void* data, size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(data, size);
  return {hash.low64, hash.high64};
}

Hasher& Hasher::addBytes(const void* data, size_t size) {
  const Hash chain[] = {state_, hashBytes(data, size)};
  state_ = hashBytes(chain, sizeof chain);
  return *this;
}

Hash buildId() {
  static const Hash id = [] {
    Hasher hasher;
    dl_iterate_phdr(hashOwnNotes, &hasher);
    return hasher.hash();
  }();
  return id;
}

}  // namespace scoria
