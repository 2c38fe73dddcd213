#pragma once

#include <string>
#include <vector>

namespace scoria::cli {

/// Replaces this process with `command`, whose only OpenCL platform is the driver that belongs to this tool.
/// If the command cannot be started, says why and returns the status that a shell would give.
int run(std::vector<std::string> command);

}  // namespace scoria::cli
