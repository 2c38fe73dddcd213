#pragma once

#include <span>
#include <string_view>

namespace scoria::core {

/// If SCORIA_DUMP names a folder, saves `content` there as STEM-HASH.SUFFIX.
void dump(std::string_view stem, std::string_view suffix, std::span<const std::byte> content);

}  // namespace scoria::core
