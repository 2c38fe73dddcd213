#pragma once

// Files and child processes, for tests.

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace scoria::test {

/// These throw std::runtime_error on failure.
std::string readFile(const std::string& path);
void writeFile(const std::string& path, std::string_view bytes);

/// A new folder, removed with its contents by the destructor. Its name has a space in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended the process.
  std::string out;
  std::string err;
};

/// Runs a command from PATH to its end, with no shell. Throws if it cannot be started.
Outcome execute(std::vector<std::string> command, std::string_view input = "");

/// The child processes of this one.
std::vector<pid_t> children();

}  // namespace scoria::test
