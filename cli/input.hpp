#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "translator/frontend/options.hpp"
#include "translator/target.hpp"

namespace scoria::cli {

/// The OpenCL SPIR-V for a file ("-" is standard input) of OpenCL C, SPIR-V or SPIR-V assembly, told apart by
/// content. The compiler's diagnostics go to standard error. Throws when there is no module.
std::vector<uint32_t> loadModule(const std::string& path, const frontend::BuildOptions& options,
                                 const translator::Target& target);

/// What messages call the input.
std::string inputName(const std::string& path);

}  // namespace scoria::cli
