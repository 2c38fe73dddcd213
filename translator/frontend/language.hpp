#pragma once

// What OpenCL C has on a target. The compiler's macros and the driver's device queries both come from here.

#include <cstdint>
#include <string_view>
#include <vector>

#include "translator/target.hpp"

namespace scoria::frontend {

struct LanguageItem {
  std::string_view name;
  uint32_t major = 1;
  uint32_t minor = 0;
};

/// The extensions that change the language, such as cl_khr_fp64. The driver adds those of the host API.
std::vector<LanguageItem> languageExtensions(const translator::Target& target);

/// The optional features of OpenCL C 3.0, such as __opencl_c_fp64.
std::vector<LanguageItem> languageFeatures(const translator::Target& target);

/// The names in either list that clang withholds from OpenCL C 1.x, though they apply to it.
std::vector<std::string_view> macrosOfEveryVersion(const translator::Target& target);

/// Whether the target has all that OpenCL 3.1 requires beyond 3.0.
inline bool isOpenCl31(const translator::Target& target) {
  return target.has(translator::Feature::Subgroups);
}

}  // namespace scoria::frontend
