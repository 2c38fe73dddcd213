#pragma once

#include <string>
#include <vector>

namespace scoria::cli {

/// A rule for Make or Ninja, and an empty one for each header, so that a deleted header does not stop a
/// build. Throws for a name that the format cannot hold.
std::string depfile(const std::vector<std::string>& outputs, const std::string& input,
                    const std::vector<std::string>& headers);

}  // namespace scoria::cli
