#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace scoria::library {

/// Adds to a spir64 module the functions that Scoria takes from libclc's nvptx64 bitcode, in one precision,
/// under the library's names (acos_f32). Throws std::runtime_error.
void addFromLibclc(llvm::Module& module, const std::string& path, unsigned bits);

}  // namespace scoria::library
