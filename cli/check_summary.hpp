#pragma once

#include <string>

namespace scoria::cli {

struct CheckSummary {
  std::string text;
  bool hasFaults = false;
};

/// Sums up what the driver has appended to a SCORIA_CHECK_FILE, from any number of processes.
CheckSummary summarizeChecks(const std::string& path);

}  // namespace scoria::cli
