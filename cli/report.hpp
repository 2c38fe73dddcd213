#pragma once

// The layout of what `info` and `cache` print.

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace scoria::cli {

inline void field(std::string_view label, std::string_view value) {
  fmt::print("  {:<12}{}\n", label, value);
}

inline std::string mebibytes(uint64_t bytes) {
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

}  // namespace scoria::cli
