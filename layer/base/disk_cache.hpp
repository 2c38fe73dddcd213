#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "layer/base/hash.hpp"

namespace scoria {

/// Bytes by key, a file each, for any number of threads and processes at once. A damaged entry is a miss, and
/// an entry that cannot be written is dropped. A folder that someone else could write to is never used.
class DiskCache {
 public:
  struct State {
    std::string directory;
    std::string problem;  ///< Why the cache is not in use; empty when it is.
    uint64_t entries = 0;
    uint64_t bytes = 0;
    uint64_t capacity = 0;
  };

  /// With no directory, a cache that holds nothing.
  DiskCache(std::string directory, uint64_t capacity);

  bool enabled() const { return problem_.empty(); }

  std::optional<std::vector<uint8_t>> get(const Hash& key) const;
  /// Evicts the entries that were used least recently, to stay within the capacity.
  void put(const Hash& key, std::span<const uint8_t> value) const;

  State state() const;
  void clear() const;

 private:
  std::string shardPath(unsigned shard) const;
  std::string entryPath(const Hash& key) const;
  void trim(unsigned shard, uint64_t limit) const;

  std::string directory_;
  uint64_t capacity_;
  std::string problem_;
};

/// The cache that the settings name. A key must cover all that its value depends on, `buildId()` included.
const DiskCache& diskCache();

}  // namespace scoria
