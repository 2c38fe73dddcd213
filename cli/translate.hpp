#pragma once

#include <optional>
#include <scoria/translator.hpp>
#include <string>

namespace scoria::cli {

/// The command line of `scoria translate`.
struct TranslateJob {
  std::string input;
  std::string output = "-";
  std::optional<std::string> reflection;
  std::optional<std::string> kernel;
  std::optional<std::string> format;
  std::optional<std::string> depfile;
  std::optional<std::string> device;
  Translator::Options options;
};

/// Throws, having replaced no file, if anything fails.
void translate(const TranslateJob& job);

}  // namespace scoria::cli
