#pragma once

#include <string>
#include <vector>

namespace scoria::cli {

struct Output {
  std::string path;  ///< "-" is standard output.
  std::string bytes;
};

/// Writes every output in full before it replaces any existing file. Throws if one cannot be written, if two
/// have one path, or if one is among the files `inputs`.
void writeOutputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);

/// Throws if it is already plain that an output could not be written there. Changes nothing.
void checkWritable(const std::string& path);

}  // namespace scoria::cli
