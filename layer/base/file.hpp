#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace scoria {

/// The content of a regular file of this user's, or nothing if it cannot be read or is longer than `limit`.
std::optional<std::vector<uint8_t>> readOwnFile(const std::string& path, uint64_t limit = UINT64_MAX);

/// Writes `parts` to a file that only this user can read. Readers see the old content or all of the new.
bool replaceFile(const std::string& path, std::initializer_list<std::span<const std::byte>> parts);

/// Creates a folder and its missing parents, for this user alone. True if it exists afterwards.
bool createPrivateFolder(const std::string& path);

}  // namespace scoria
