#pragma once

// The command line as plain data, from which the manual page and completions are made.

#include <string>
#include <vector>

namespace scoria::cli {

struct OptionUsage {
  std::vector<std::string> flags;  ///< With their dashes; none for a positional argument.
  std::string name;                ///< Of a positional argument.
  std::string value;               ///< What stands for the value; empty when the option takes none.
  std::vector<std::string> choices;
  std::string description;
};

struct CommandUsage {
  std::string name;
  std::string description;
  std::string notes;
  std::vector<OptionUsage> options;
  std::vector<CommandUsage> commands;
};

/// scoria(1), in troff.
std::string manualPage(const CommandUsage& tool);

/// What may take the place of the last of `words`, which follow the tool's name. Nothing means a file.
std::vector<std::string> completions(const CommandUsage& tool, const std::vector<std::string>& words);

}  // namespace scoria::cli
