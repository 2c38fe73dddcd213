#include "layer/core/dump.hpp"

#include <cctype>

#include "layer/base/file.hpp"
#include "layer/base/hash.hpp"
#include "layer/base/log.hpp"

namespace scoria::core {

void dump(std::string_view stem, std::string_view suffix, std::span<const std::byte> content) {
  const std::string& folder = settings().dumpDirectory;
  if (folder.empty()) return;
  constexpr size_t longestStem = 100;
  constexpr size_t hashDigits = 12;
  std::string path = folder + '/';
  // A kernel in a SPIR-V module may have any name at all.
  for (const char c : stem.substr(0, longestStem))
    path += std::isalnum(static_cast<unsigned char>(c)) ? c : '_';
  path.append("-")
      .append(hashBytes(content.data(), content.size()).hex(), 0, hashDigits)
      .append(".")
      .append(suffix);
  if (createPrivateFolder(folder) && replaceFile(path, {content})) {
    log(LogLevel::Info, "saved " + path);
  } else {
    log(LogLevel::Warning, "cannot write " + path);
  }
}

}  // namespace scoria::core
