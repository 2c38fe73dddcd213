#pragma once

#include <optional>
#include <string>
#include <vector>

namespace scoria::cli {

/// The command line of `scoria translate`.
struct TranslateJob {
  std::string input;
  std::string output = "-";
  std::optional<std::string> reflection;
  std::optional<std::string> kernel;
  std::optional<std::string> format;
  std::vector<std::string> buildOptions;
  bool generalRange = false;
  bool distinctBuffers = false;
};

/// Throws, having replaced no file, if anything fails.
void translate(const TranslateJob& job);

}  // namespace scoria::cli
