#include "translator/reader/source_lines.hpp"

#include <algorithm>

#include "translator/ir/budget.hpp"

namespace scoria::translator::reader {
namespace {

/// Each location has copies of its texts, so a module with a long name must not fill the memory with them.
std::string shortened(std::string_view text) {
  constexpr size_t longest = 200;
  return text.size() <= longest ? std::string(text) : std::string(text.substr(0, longest)) + "...";
}

}  // namespace

SourceLines::SourceLines(const Binary& binary, std::vector<SourceLocation>& locations)
    : locations_(locations) {
  File* last = nullptr;
  for (const Statement& s : binary.globals()) {
    if (s.op == spv::Op::OpString) files_[s[0]].name = s.string(1);
    if (s.op == spv::Op::OpSource) last = s.size() > 3 ? &files_[s[2]] : nullptr;
    if (s.op == spv::Op::OpSource && last != nullptr) last->text = s.string(3);
    if (s.op == spv::Op::OpSourceContinued && last != nullptr) last->text += s.string(0);
  }
  for (auto& [id, file] : files_) {
    if (file.text.starts_with("\xef\xbb\xbf")) file.text.erase(0, 3);
    for (size_t at = 0; at < file.text.size(); at = std::min(file.text.find('\n', at), file.text.size()) + 1)
      file.lineStarts.push_back(at);
    file.lineStarts.push_back(file.text.size());
  }
}

uint32_t SourceLines::locate(const ir::Function& function, const Statement* line) {
  const auto file = line != nullptr && line->size() >= 2 ? files_.find((*line)[0]) : files_.end();
  const bool hasLine = file != files_.end();
  const uint32_t number = hasLine ? (*line)[1] : 0;
  uint32_t& index = known_[{&function, hasLine ? file->first : 0, number}];
  if (index != 0) return index;
  SourceLocation location{.function = shortened(function.name), .line = number};
  if (hasLine) {
    location.file = shortened(file->second.name);
    location.text = textOf(file->second, number);
  }
  return index = add(std::move(location));
}

uint32_t SourceLines::declare(std::string_view variable) {
  return variable.empty() ? 0 : add({.variable = shortened(variable)});
}

std::string SourceLines::textOf(const File& file, uint32_t line) {
  if (line == 0 || line >= file.lineStarts.size()) return {};
  const size_t start = file.lineStarts[line - 1];
  const std::string_view text = std::string_view(file.text).substr(start, file.lineStarts[line] - start);
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos
             ? ""
             : shortened(text.substr(first, text.find_last_not_of(blanks) + 1 - first));
}

uint32_t SourceLines::add(SourceLocation location) {
  ir::Budget::spend(sizeof location + location.function.size() + location.file.size() + location.text.size());
  locations_.push_back(std::move(location));
  return static_cast<uint32_t>(locations_.size() - 1);
}

}  // namespace scoria::translator::reader
