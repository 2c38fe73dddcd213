// replay-TARGET PATH...: gives a fuzz target each file, and those in each folder, without libFuzzer.

#include <cstdio>
#include <filesystem>

#include "tests/fuzz/target.hpp"
#include "tests/support/process.hpp"

int main(int count, char** arguments) try {
  std::vector<std::string> files;
  for (const std::string& path : std::vector<std::string>(arguments + 1, arguments + count)) {
    if (!std::filesystem::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    for (const auto& entry : std::filesystem::directory_iterator(path)) files.push_back(entry.path());
  }
  scoria::fuzz::expect(!files.empty(), "there is an input");
  for (const std::string& file : files) {
    std::fprintf(stderr, "%s\n", file.c_str());
    const std::string bytes = scoria::test::readFile(file);
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "the input above breaks a promise: %s\n", error.what());
  return 1;
}
