#pragma once

#include <string_view>

namespace scoria::translator {

/// The name of the kernel that constructs a program's variables. A program that needs one has it as its last
/// kernel. It takes no arguments, and one work-item must run it once, before any other kernel.
inline constexpr std::string_view initializerName = "scoria.initializer";

}  // namespace scoria::translator
