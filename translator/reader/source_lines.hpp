#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "translator/ir/module.hpp"
#include "translator/reader/binary.hpp"
#include "translator/reflection.hpp"

namespace scoria::translator::reader {

/// Turns a module's OpLine, OpString and OpSource into indices of a program's source locations. Debug
/// information that makes no sense is passed over.
class SourceLines {
 public:
  SourceLines(const Binary& binary, std::vector<SourceLocation>& locations);

  /// `line` is the OpLine in effect, or null.
  uint32_t locate(const ir::Function& function, const Statement* line);
  uint32_t declare(std::string_view variable);

 private:
  struct File {
    std::string name;
    std::string text;
    std::vector<size_t> lineStarts;
  };

  static std::string textOf(const File& file, uint32_t line);
  uint32_t add(SourceLocation location);

  std::vector<SourceLocation>& locations_;
  std::unordered_map<uint32_t, File> files_;
  std::map<std::tuple<const ir::Function*, uint32_t, uint32_t>, uint32_t> known_;
};

}  // namespace scoria::translator::reader
