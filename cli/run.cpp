#include "cli/run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace scoria::cli {

int run(std::vector<std::string> command) {
  const auto driver =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/libscoria.so";
  if (!exists(driver)) throw std::runtime_error(fmt::format("the driver is missing: {}", driver.string()));

  // ocl-icd takes a library in the first variable. The Khronos loader takes it in the second, and finds no
  // other vendor since the first is not a folder.
  setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", driver.c_str(), 1);

  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());

  const int error = errno;
  fmt::print(stderr, "scoria: cannot run {}: {}\n", command[0], std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

}  // namespace scoria::cli
