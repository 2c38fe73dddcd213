#include "cli/depfile.hpp"

#include <stdexcept>

namespace scoria::cli {
namespace {

std::string escaped(const std::string& path) {
  if (path.find_first_of("\n\r\t\\;|=") != path.npos) {
    throw std::runtime_error(
        "a depfile cannot name a file with a line break, a tab or one of \\ ; | = in its path");
  }
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

std::string depfile(const std::vector<std::string>& outputs, const std::string& input,
                    const std::vector<std::string>& headers) {
  std::string text;
  for (const std::string& output : outputs) text += (text.empty() ? "" : " ") + escaped(output);
  text += input == "-" ? ":" : ": " + escaped(input);
  for (const std::string& header : headers) text += " \\\n  " + escaped(header);
  text += "\n";
  for (const std::string& header : headers) text += escaped(header) + ":\n";
  return text;
}

}  // namespace scoria::cli
