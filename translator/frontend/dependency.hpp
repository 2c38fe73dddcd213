#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace scoria::frontend {

using ContentHash = std::array<uint64_t, 2>;

ContentHash hashContent(std::string_view bytes);

/// What the compiler saw at a path that it looked at.
struct Dependency {
  enum class Kind : uint8_t { Missing, Directory, File };

  std::string path;  ///< Relative when it was sought from the current directory.
  Kind kind = Kind::Missing;
  ContentHash hash = {};  ///< Of a File.

  bool operator==(const Dependency&) const = default;
};

/// Whether the path, from the current directory, still holds what the compiler saw.
bool isCurrent(const Dependency& dependency);

}  // namespace scoria::frontend
