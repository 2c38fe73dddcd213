#pragma once

#include <string>
#include <string_view>

#include "translator/frontend/compiler.hpp"
#include "translator/frontend/options.hpp"

namespace scoria::library {

/// The OpenCL SPIR-V for OpenCL C, SPIR-V or SPIR-V assembly, told apart by content. Source that does not
/// compile gives a result that is not `ok`; any other bad input throws.
frontend::Result loadModule(std::string_view bytes, const std::string& path,
                            const frontend::BuildOptions& options, const translator::Target& target);

}  // namespace scoria::library
