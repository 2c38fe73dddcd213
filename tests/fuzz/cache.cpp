// Entries of the disk cache: as a file, and as the value in a file whose checksum holds.

#include <algorithm>
#include <filesystem>

#include "layer/base/disk_cache.hpp"
#include "layer/base/serialize.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/process.hpp"
#include "translator/frontend/compiler.hpp"
#include "translator/reflection.hpp"

namespace {

using namespace scoria;

template <class T>
void decode(std::span<const uint8_t> bytes) {
  const std::optional<T> value = deserialize<T>(bytes);
  fuzz::expect(!value || serialize(*value).size() == bytes.size(), "a value takes all of its entry");
}

/// A cache with one entry.
class Cache {
 public:
  Cache() {
    cache_.put(key_, value_);
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder_.path())) {
      if (file.path().filename() == key_.hex()) path_ = file.path();
    }
    fuzz::expect(cache_.get(key_) == value_, "the cache holds what it was given");
  }

  void damage(std::string_view bytes) const {
    std::filesystem::remove(path_);  // Some file systems wait for the disk when a file is overwritten.
    test::writeFile(path_, bytes);
    fuzz::expect(cache_.get(key_).value_or(value_) == value_, "a damaged entry is a miss");
  }

 private:
  const test::ScratchFolder folder_;
  const DiskCache cache_{folder_.path(), 1 << 24};
  const Hash key_{1, 2};
  const std::vector<uint8_t> value_{3, 4, 5};
  std::string path_;
};

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Cache cache;
  cache.damage({reinterpret_cast<const char*>(data), size});
  decode<frontend::Result>({data, size});
  decode<std::pair<std::vector<translator::KernelInfo>, translator::ProgramData>>({data, size});
  decode<translator::Shader>({data, size});
  return 0;
}
