#include "cli/cache.hpp"

#include <stdexcept>

#include "cli/report.hpp"
#include "layer/base/disk_cache.hpp"

namespace scoria::cli {

void printCache() {
  const DiskCache::State cache = diskCache().state();
  fmt::print("Cache\n");
  if (!cache.directory.empty()) field("Folder", cache.directory);
  if (cache.problem.empty()) {
    field("Holds", fmt::format("{} entries, {} of {}", cache.entries, mebibytes(cache.bytes),
                               mebibytes(cache.capacity)));
  } else {
    field("Not in use", cache.problem);
  }
}

void clearCache() {
  const DiskCache::State before = diskCache().state();
  if (!before.problem.empty()) throw std::runtime_error("the cache is not in use: " + before.problem);
  diskCache().clear();
  if (const uint64_t left = diskCache().state().entries; left != 0) {
    throw std::runtime_error(fmt::format("{} entries remain in {}", left, before.directory));
  }
  fmt::print("Removed {} entries, {}, from {}\n", before.entries, mebibytes(before.bytes), before.directory);
}

}  // namespace scoria::cli
