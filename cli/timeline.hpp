#pragma once

#include <string>

namespace scoria::cli {

struct Timeline {
  std::string json;     ///< A complete document in Chrome's trace format, if it was asked for.
  std::string summary;  ///< A table of where the time went.
};

/// Reads the events that drivers appended to a file. A line that was cut short is left out.
Timeline readTimeline(const std::string& path, bool wantsJson);

}  // namespace scoria::cli
