#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace scoria::library {

/// An OpenCL SPIR-V module that defines one function, and imports the others that it calls.
struct IndexEntry {
  std::string_view name;
  std::span<const uint32_t> spirv;
};

/// The built-in library, sorted by name. The build generates its definition.
std::span<const IndexEntry> index();

}  // namespace scoria::library
