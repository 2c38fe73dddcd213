#pragma once

// Typed entries in the disk cache.

#include <string_view>

#include "layer/base/default_arithmetic.hpp"
#include "layer/base/disk_cache.hpp"
#include "layer/base/serialize.hpp"

namespace scoria::core {

/// The key for a `kind` of result that depends on `inputs` and on this build of Scoria.
template <class... Inputs>
Hash cacheKey(std::string_view kind, const Inputs&... inputs) {
  return Hasher().addValue(buildId()).add(kind).addRange(serialize(inputs...)).hash();
}

template <class T>
std::optional<T> loadCached(const Hash& key) {
  const std::optional<std::vector<uint8_t>> bytes = diskCache().get(key);
  return bytes ? deserialize<T>(*bytes) : std::nullopt;
}

template <class T>
void storeCached(const Hash& key, const T& value) {
  if (diskCache().enabled()) diskCache().put(key, serialize(value));
}

/// The cached value, or else what `compute` returns, which is then stored.
template <class Compute>
auto cached(const Hash& key, Compute&& compute) {
  if (auto found = loadCached<decltype(compute())>(key)) return std::move(*found);
  const DefaultArithmetic arithmetic;  // The application's is no part of the key.
  auto value = compute();
  storeCached(key, value);
  return value;
}

}  // namespace scoria::core
