// The disk cache, as whole processes meet it.

#include <fcntl.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <random>

#include "tests/faults/child.hpp"
#include "tests/faults/faulty_device.hpp"
#include "tests/support/process.hpp"
#include "tests/support/session.hpp"

namespace {

enum class Disk : uint8_t { Sound, Full, ReadOnly, FatalInAWrite };
Disk disk = Disk::Sound;

}  // namespace

// The driver finds these two before the C library's. It writes an entry to a temporary file, and renames
// that.
#pragma GCC visibility push(default)
extern "C" int faultyMkostemp(char* pattern, int flags) asm("mkostemp");
extern "C" int faultyRename(const char* from, const char* to) asm("rename");
#pragma GCC visibility pop

int faultyMkostemp(char* pattern, int flags) {
  errno = EROFS;
  const int file = disk == Disk::ReadOnly ? -1 : mkostemps(pattern, 0, flags);
  if (disk != Disk::Full) return file;
  close(file);
  return open("/dev/full", O_WRONLY | flags);
}

int faultyRename(const char* from, const char* to) {
  if (disk == Disk::FatalInAWrite && truncate(from, 10) == 0) raise(SIGKILL);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

namespace scoria::test {
namespace {

namespace fs = std::filesystem;

struct Cache : testing::Test {
  Cache() { writeFile(folder / "value.h", "#define VALUE 1"); }

  void enter() const {
    setenv("SCORIA_CACHE", "1", 1);
    setenv("SCORIA_CACHE_DIR", (folder / "cache").c_str(), 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  }

  /// In a child: the header's value, plus `addend`, is `expected`.
  void compute(int expected, int addend = 0) const {
    enter();
    const Session session;
    const Buffer out = session.buffer(sizeof(int));
    const std::string options = "-I\"" + folder.path() + "\" -DADDEND=" + std::to_string(addend);
    const char* source = "#include <value.h>\nkernel void k(global int* out) { *out = VALUE + ADDEND; }";
    session.launch(session.kernel(source, "k", options), {{1}}, out);
    EXPECT_EQ(session.read<int>(out), std::vector{expected});
  }

  std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder / "cache")) {
      if (entry.is_regular_file()) found.push_back(entry);
    }
    return found;
  }

  /// Whether a child is served by the cache alone: it would not survive a write.
  bool isServed(const std::function<void()>& body) const {
    const int status = awaitChild(startChild([&] {
      disk = Disk::FatalInAWrite;
      body();
    }));
    EXPECT_TRUE(status == 0 || status == 128 + SIGKILL) << status;
    return status == 0;
  }

  const std::function<void()> computeOne = [this] { compute(1); };
  ScratchFolder folder;
};

TEST_F(Cache, ServesManyProcessesAtOnceWhileItIsDeleted) {
  std::vector<pid_t> processes;
  for (int i = 0; i < 6; ++i) {
    processes.push_back(startChild([&] {
      for (int round = 0; round < 4; ++round) {
        compute(1 + round, round);
        std::error_code racing;
        if (i == 0) fs::remove_all(folder / "cache", racing);
      }
    }));
  }
  for (const pid_t process : processes) EXPECT_EQ(awaitChild(process), 0);
}

TEST_F(Cache, SurvivesAKillInAWriteAndDamageToEveryEntry) {
  EXPECT_FALSE(isServed(computeOne));
  ASSERT_EQ(files().size(), 1U) << "half of a temporary file";
  inChild(computeOne);
  EXPECT_TRUE(isServed(computeOne));

  std::minstd_rand random;
  for (const fs::path& file : files()) {
    std::string bytes = readFile(file);
    bytes[random() % bytes.size()] ^= 1;
    writeFile(file, bytes);
  }
  EXPECT_FALSE(isServed(computeOne));
  inChild(computeOne);
  EXPECT_TRUE(isServed(computeOne));
}

TEST_F(Cache, KeepsNothingOnAFullOrReadOnlyDisk) {
  for (const Disk fault : {Disk::Full, Disk::ReadOnly}) {
    inChild([&] {
      disk = fault;
      compute(1);
    });
    EXPECT_TRUE(files().empty());
  }
}

/// A copy of the driver, as if from another build: only the linker's id differs.
std::string rebuiltDriver(const ScratchFolder& folder) {
  using namespace std::string_view_literals;
  constexpr std::string_view note = "\4\0\0\0\24\0\0\0\3\0\0\0GNU\0"sv;
  std::string bytes = readFile(SCORIA_BINARY_DIR "/lib/libscoria.so");
  bytes.at(bytes.find(note) + note.size()) ^= 1;
  fs::create_directory(folder / "lib");
  fs::create_directory_symlink(SCORIA_BINARY_DIR "/libexec", folder / "libexec");
  writeFile(folder / "lib/libscoria.so", bytes);
  return folder / "lib/libscoria.so";
}

TEST_F(Cache, AChangedHeaderOptionDriverOrBuildIsAMiss) {
  inChild(computeOne);
  ASSERT_TRUE(isServed(computeOne));
  EXPECT_FALSE(isServed([&] {
    faulty::upgradeDriver();
    faulty::enable();
    compute(1);
  }));
  EXPECT_FALSE(isServed([&] {
    const std::string driver = rebuiltDriver(folder);
    for (const char* variable : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"}) setenv(variable, driver.c_str(), 1);
    compute(1);
  }));
  inChild([&] {
    compute(3, 2);
    const fs::file_time_type time = fs::last_write_time(folder / "value.h");
    writeFile(folder / "value.h", "#define VALUE 5");
    fs::last_write_time(folder / "value.h", time);
    compute(5);
  });
}

}  // namespace
}  // namespace scoria::test
