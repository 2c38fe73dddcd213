#pragma once

#include <optional>
#include <string>
#include <vector>

namespace scoria::cli {

/// The command line of `scoria run`.
struct RunJob {
  std::vector<std::string> command;
  std::optional<std::string> trace;
  bool stats = false;
  bool check = false;
};

/// Runs the command, whose only OpenCL platform is the driver that belongs to this tool, and returns the
/// status that a shell would give, or 3 for a command that succeeded though a check found a fault. With
/// nothing to report afterwards, the command replaces this process.
int run(RunJob job);

}  // namespace scoria::cli
