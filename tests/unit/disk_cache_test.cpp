#include "layer/base/disk_cache.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "layer/base/settings.hpp"
#include "tests/support/process.hpp"

namespace scoria {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<uint8_t>;

Hash key(int number) { return Hasher().addValue(number).hash(); }

class Cache : public testing::Test {
 protected:
  fs::path fileOf(const Hash& hash) const {
    return folder_ / "entries" / hash.hex().substr(0, 1) / hash.hex();
  }

  static constexpr uint64_t capacity = 4 << 20;
  const test::ScratchFolder root_;
  const fs::path folder_ = root_ / "a/b";
  const DiskCache cache_{folder_, capacity};
};

TEST_F(Cache, KeepsValuesForItsUserAlone) {
  EXPECT_EQ(cache_.get(key(1)), std::nullopt);
  cache_.put(key(1), Bytes{1, 2, 3});
  cache_.put(key(2), Bytes{});
  EXPECT_EQ(DiskCache(folder_, capacity).get(key(1)), (Bytes{1, 2, 3}));
  EXPECT_EQ(cache_.get(key(2)), Bytes{});
  EXPECT_EQ(cache_.state().entries, 2U);
  for (const auto& entry : fs::recursive_directory_iterator(root_.path())) {
    EXPECT_EQ(entry.status().permissions() & (fs::perms::group_all | fs::perms::others_all), fs::perms::none);
  }
}

TEST_F(Cache, ADamagedOrMisplacedEntryIsAMiss) {
  for (int number = 0; number < 4; ++number) cache_.put(key(number), Bytes(100, 7));
  std::fstream(fileOf(key(0))).seekp(50).put(8);
  fs::resize_file(fileOf(key(1)), 3);
  fs::rename(fileOf(key(2)), fileOf(key(3)));
  for (int number = 0; number < 4; ++number) EXPECT_EQ(cache_.get(key(number)), std::nullopt);
  cache_.put(key(0), Bytes{9});
  EXPECT_EQ(cache_.get(key(0)), Bytes{9});
}

TEST_F(Cache, StaysWithinItsCapacityAndKeepsWhatIsUsed) {
  for (int number = 0; number < 1000; ++number) {
    cache_.put(key(number), Bytes(20000, 1));
    ASSERT_TRUE(cache_.get(key(0))) << number;
  }
  EXPECT_LE(cache_.state().bytes, capacity);
  EXPECT_GE(cache_.state().bytes, capacity / 2);
  cache_.put(key(-1), Bytes(capacity, 1));
  EXPECT_EQ(cache_.get(key(-1)), std::nullopt);
}

TEST_F(Cache, ClearRemovesOnlyItsOwnFiles) {
  cache_.put(key(1), Bytes{1});
  const fs::path other = fileOf(key(1)).replace_filename("notes.txt");
  std::ofstream(other) << "keep";
  cache_.clear();
  EXPECT_EQ(cache_.get(key(1)), std::nullopt);
  EXPECT_TRUE(fs::exists(other));
}

TEST_F(Cache, RefusesAFolderThatOthersCanWriteOrThatCannotExist) {
  cache_.put(key(1), Bytes{1});
  fs::permissions(folder_ / "entries", fs::perms::others_write, fs::perm_options::add);
  for (const std::string& folder : {folder_.string(), fileOf(key(1)).string(), std::string()}) {
    const DiskCache cache(folder, capacity);
    cache.put(key(1), Bytes{2});
    EXPECT_EQ(cache.get(key(1)), std::nullopt);
    EXPECT_NE(cache.state().problem, "");
  }
}

TEST_F(Cache, AnotherUsersEntryIsAMiss) {
  cache_.put(key(1), Bytes{1});
  if (chown(fileOf(key(1)).c_str(), geteuid() + 1, getegid()) != 0)
    GTEST_SKIP() << "only root can give a file away";
  EXPECT_EQ(cache_.get(key(1)), std::nullopt);
}

TEST_F(Cache, AWriteThatCannotFitLeavesTheOldEntry) {
  cache_.put(key(1), Bytes{1});
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{1000, original.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  cache_.put(key(1), Bytes(5000, 2));
  setrlimit(RLIMIT_FSIZE, &original);
  EXPECT_EQ(cache_.get(key(1)), Bytes{1});
  EXPECT_EQ(cache_.state().entries, 1U);
}

TEST_F(Cache, ReadersSeeWholeValuesWhileOthersWrite) {
  std::vector<std::jthread> threads;
  for (uint8_t writer = 1; writer <= 4; ++writer) {
    threads.emplace_back([this, writer] {
      for (int round = 0; round < 50; ++round) {
        cache_.put(key(1), Bytes(writer * 500, writer));
        const Bytes seen = cache_.get(key(1)).value_or(Bytes{0});
        ASSERT_EQ(seen, Bytes(seen[0] * 500, seen[0]));
      }
    });
  }
}

TEST(Hasher, FieldBoundariesCount) {
  EXPECT_NE(Hasher().add("ab").add("c").hash(), Hasher().add("a").add("bc").hash());
  EXPECT_NE(buildId(), Hash{});
}

TEST(Settings, ReadsTheEnvironmentAndNamesWhatItIgnores) {
  setenv("SCORIA_DEVICE", "rtx", 1);
  setenv("SCORIA_DEVICE_TYPE", "GPU", 1);
  setenv("SCORIA_DISABLE", "int8, float16", 1);
  setenv("SCORIA_CACHE_SIZE", "lots", 1);
  Settings read = readSettings();
  EXPECT_TRUE(read.selects(0, "GeForce RTX 4090"));
  EXPECT_FALSE(read.selects(1, "llvmpipe"));
  EXPECT_EQ(read.deviceType, DeviceType::Gpu);
  EXPECT_TRUE(read.disables("float16"));
  EXPECT_FALSE(read.disables("int16"));
  EXPECT_EQ(read.cacheBytes, Settings().cacheBytes);
  EXPECT_EQ(read.complaints,
            std::vector<std::string>{"SCORIA_CACHE_SIZE=lots is ignored: it takes a positive number of MiB"});
  read.device = "1";
  EXPECT_FALSE(read.selects(0, "H100"));
  EXPECT_TRUE(read.selects(1, "llvmpipe"));
  read.device = "100";
  EXPECT_TRUE(read.selects(0, "H100"));
}

}  // namespace
}  // namespace scoria
