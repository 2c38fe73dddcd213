#include "layer/base/disk_cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "layer/base/file.hpp"
#include "layer/base/log.hpp"
#include "layer/base/settings.hpp"

namespace scoria {
namespace {

// Each shard is a folder with an equal share of the capacity, so a write has only a small folder to trim.
constexpr unsigned shardCount = 16;
constexpr char hexDigits[] = "0123456789abcdef";
constexpr size_t keyDigits = 32;
constexpr uint64_t blockBytes = 4096;
/// Listing a shard costs as much as a small build, so it is done about once for each this much of it written.
constexpr uint64_t slackDivisor = 16;

struct Entry {
  std::string path;
  uint64_t bytes;
  std::pair<time_t, long> lastUse;
};

unsigned shardOf(const Hash& key) { return key.high >> 60; }

uint64_t footprint(uint64_t size) { return (size + blockBytes - 1) / blockBytes * blockBytes; }

/// An entry is its value and then this, which also ties it to its key.
Hash checksum(const Hash& key, std::span<const uint8_t> value) {
  return Hasher().addValue(key).addRange(value).hash();
}

/// Entries, and the temporary files of writers that were killed; nothing that the cache did not write.
std::vector<Entry> listEntries(const std::string& folder) {
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) return entries;
  while (const dirent* file = readdir(listing.get())) {
    struct stat status{};
    if (std::strspn(file->d_name, hexDigits) != keyDigits) continue;
    if (fstatat(dirfd(listing.get()), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    entries.push_back({folder + "/" + file->d_name,
                       footprint(status.st_size),
                       {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
  }
  return entries;
}

std::string findProblem(const std::string& folder) {
  if (folder.empty()) return "it is turned off, or there is no home folder";
  struct stat status{};
  if (!createPrivateFolder(folder) || stat(folder.c_str(), &status) != 0) {
    return "its folder cannot be created: " + std::generic_category().message(errno);
  }
  if (!S_ISDIR(status.st_mode)) return "its folder is a file";
  if (status.st_uid != geteuid()) return "its folder belongs to another user";
  if (status.st_mode & (S_IWGRP | S_IWOTH)) return "other users can write to its folder";
  return "";
}

/// Entries are kept one level down, in a folder whose permissions are the cache's to choose.
std::string entryFolder(const std::string& directory) {
  return directory.empty() ? "" : directory + "/entries";
}

}  // namespace

DiskCache::DiskCache(std::string directory, uint64_t capacity)
    : directory_(std::move(directory)), capacity_(capacity), problem_(findProblem(entryFolder(directory_))) {
  if (!enabled()) log(LogLevel::Info, "the disk cache is not in use: " + problem_);
}

std::string DiskCache::shardPath(unsigned shard) const {
  return entryFolder(directory_) + "/" + hexDigits[shard];
}

std::string DiskCache::entryPath(const Hash& key) const { return shardPath(shardOf(key)) + "/" + key.hex(); }

std::optional<std::vector<uint8_t>> DiskCache::get(const Hash& key) const {
  if (!enabled()) return std::nullopt;
  const std::string path = entryPath(key);
  // Whoever can write to a folder further up could have exchanged the one that was checked.
  std::optional<std::vector<uint8_t>> entry = readOwnFile(path, capacity_);
  Hash stored;
  if (!entry || entry->size() < sizeof stored) return std::nullopt;
  const size_t size = entry->size() - sizeof stored;
  std::memcpy(&stored, entry->data() + size, sizeof stored);
  entry->resize(size);
  if (stored != checksum(key, *entry)) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return entry;
}

void DiskCache::put(const Hash& key, std::span<const uint8_t> value) const {
  const uint64_t share = capacity_ / shardCount;
  const uint64_t bytes = footprint(value.size() + sizeof(Hash));
  if (!enabled() || bytes > share || !createPrivateFolder(shardPath(shardOf(key)))) return;
  const Hash sum = checksum(key, value);
  // The checksum is as good as a random number, so processes need share no counter.
  const uint64_t slack = share / slackDivisor;
  if (sum.low % slack < bytes) trim(shardOf(key), share - std::max(slack, bytes));
  if (!replaceFile(entryPath(key), {std::as_bytes(value), std::as_bytes(std::span(&sum, 1))})) {
    log(LogLevel::Info, "cannot write to the disk cache in " + directory_);
  }
}

void DiskCache::trim(unsigned shard, uint64_t limit) const {
  std::vector<Entry> entries = listEntries(shardPath(shard));
  std::ranges::sort(entries, std::greater(), &Entry::lastUse);
  uint64_t bytes = 0;
  for (const Entry& entry : entries) {
    bytes += entry.bytes;
    if (bytes > limit || limit == 0) unlink(entry.path.c_str());
  }
}

DiskCache::State DiskCache::state() const {
  State state{.directory = directory_, .problem = problem_, .capacity = capacity_};
  for (unsigned shard = 0; enabled() && shard < shardCount; ++shard) {
    for (const Entry& entry : listEntries(shardPath(shard))) {
      ++state.entries;
      state.bytes += entry.bytes;
    }
  }
  return state;
}

void DiskCache::clear() const {
  for (unsigned shard = 0; enabled() && shard < shardCount; ++shard) trim(shard, 0);
}

const DiskCache& diskCache() {
  static const auto* const instance =
      new DiskCache(settings().cache ? settings().cacheDirectory : "", settings().cacheBytes);
  return *instance;
}

}  // namespace scoria
