#pragma once

#include <string>

namespace scoria::cli {

/// The content of a file; "-" is standard input. Throws, with the reason alone.
std::string readInput(const std::string& path);

/// What messages call the input.
std::string inputName(const std::string& path);

}  // namespace scoria::cli
