#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "translator/program.hpp"

namespace scoria::frontend {

/// The call that the options were given to: clBuildProgram, clCompileProgram or clLinkProgram.
enum class Stage : uint8_t { Build, Compile, Link };

/// An unknown or malformed option, or one that its stage does not take. The message names it.
class OptionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct BuildOptions {
  /// All that the compiler needs of the options, in clang's spelling.
  std::vector<std::string> compilerArguments;
  translator::Options translator;
  bool createLibrary = false;      ///< -create-library.
  bool enableLinkOptions = false;  ///< -enable-link-options.
  bool argumentInfo = false;       ///< -cl-kernel-arg-info.
  /// Whether the group size must divide the global size: OpenCL C 1.x, or -cl-uniform-work-group-size.
  bool uniformGroups = true;
};

/// Splits an option string at white space. Double quotes, and single quotes around a whole word or the value
/// of -I or -D NAME=, group and are dropped; a backslash escapes a quote or a space. Throws OptionError.
std::vector<std::string> splitOptions(std::string_view text);

/// Throws OptionError.
BuildOptions parseOptions(const std::vector<std::string>& words, Stage stage);

inline BuildOptions parseOptions(std::string_view text, Stage stage) {
  return parseOptions(splitOptions(text), stage);
}

}  // namespace scoria::frontend
