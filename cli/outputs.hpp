#pragma once

#include <string>
#include <vector>

namespace scoria::cli {

struct Output {
  std::string path;  ///< "-" is standard output.
  std::string bytes;
};

/// Writes every output in full before it replaces any existing file. Throws if one cannot be written, if two
/// have one path, or if one is the file `input`.
void writeOutputs(const std::vector<Output>& outputs, const std::string& input);

}  // namespace scoria::cli
