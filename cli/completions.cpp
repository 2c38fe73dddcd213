#include <algorithm>

#include "cli/usage.hpp"

namespace scoria::cli {
namespace {

using Words = std::vector<std::string>;

Words candidates(const CommandUsage& command, const std::string& previous, const std::string& current) {
  Words words;
  for (const OptionUsage& option : command.options) {
    if (!option.value.empty() && std::ranges::count(option.flags, previous) != 0) return option.choices;
    const Words& offered = current.starts_with('-') ? option.flags
                           : option.flags.empty()   ? option.choices
                                                    : Words{};
    words.insert(words.end(), offered.begin(), offered.end());
  }
  for (const CommandUsage& inner : command.commands) words.push_back(inner.name);
  if (current.starts_with('-')) words.emplace_back("--help");
  return words;
}

}  // namespace

Words completions(const CommandUsage& tool, const Words& words) {
  if (words.empty()) return {};
  const auto command = std::ranges::find(tool.commands, words[0], &CommandUsage::name);
  Words found;
  if (words.size() == 1) {
    found = candidates(tool, "", words[0]);
  } else if (command != tool.commands.end()) {
    found = candidates(*command, words[words.size() - 2], words.back());
  }
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  return found;
}

}  // namespace scoria::cli
