#include <fmt/format.h>

#include "cli/usage.hpp"
#include "layer/base/settings.hpp"
#include "translator/target.hpp"

namespace scoria::cli {
namespace {

std::string troff(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (result.empty() || result.back() == '\n') result += "\\&";
    if (c == '-') {
      result += "\\-";
    } else if (c == '\'') {
      result += "\\(aq";
    } else if (c == '\\') {
      result += "\\e";
    } else {
      result += c;
    }
  }
  return result;
}

std::string item(std::string_view term, std::string_view value, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", troff(term), term.empty() ? "" : " ", troff(value),
                     troff(meaning));
}

std::string synopsis(const CommandUsage& command) {
  std::string text = "\\fBscoria " + command.name + "\\fR";
  std::string operands;
  for (const OptionUsage& option : command.options) {
    if (option.flags.empty()) operands += " \\fI" + troff(option.name) + "\\fR";
  }
  const bool hasFlags = !command.options.empty() && !command.options.back().flags.empty();
  return text + (hasFlags ? " [\\fIOPTIONS\\fR]" : "") + operands + "\n.br\n";
}

std::string section(const CommandUsage& command) {
  std::string text = fmt::format(".SS scoria {}\n{}.\n", command.name, troff(command.description));
  for (const OptionUsage& option : command.options) {
    text += option.flags.empty()
                ? item("", option.name, option.description)
                : item(fmt::format("{}", fmt::join(option.flags, ", ")), option.value, option.description);
  }
  return command.notes.empty() ? text : text + ".PP\n.EX\n" + troff(command.notes) + "\n.EE\n";
}

}  // namespace

std::string manualPage(const CommandUsage& tool) {
  std::string text = ".TH SCORIA 1 \"\" \"Scoria " SCORIA_VERSION
                     "\"\n.ad l\n.nh\n.SH NAME\nscoria \\- run OpenCL programs on Vulkan, and turn kernels "
                     "into Vulkan shaders\n"
                     ".SH SYNOPSIS\n";
  for (const CommandUsage& command : tool.commands) text += synopsis(command);
  text += ".SH COMMANDS\n";
  for (const CommandUsage& command : tool.commands) text += section(command);
  text += ".SH FEATURES\nA target and SCORIA_DISABLE use these names.\n";
  for (const translator::FeatureName& feature : translator::featureNames)
    text += item(feature.name, "", feature.meaning);
  text += ".SH ENVIRONMENT\n";
  for (const SettingVariable& variable : settingVariables())
    text += item(variable.name, variable.values, variable.meaning);
  return text +
         ".SH EXIT STATUS\n0 on success, 1 on failure and 2 for a wrong command line.\n"
         "\\fBscoria run\\fR gives the status of its command.\n"
         ".SH SEE ALSO\nThe pages in \\fIshare/doc/scoria\\fR, under the prefix where Scoria is installed.\n";
}

}  // namespace scoria::cli
