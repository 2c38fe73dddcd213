#pragma once

#include <functional>
#include <string>

namespace scoria::fuzz {

/// Deletes statements from a generated kernel for as long as it `stillFails`.
std::string reduceKernel(const std::string& source,
                         const std::function<bool(const std::string&)>& stillFails);

}  // namespace scoria::fuzz
