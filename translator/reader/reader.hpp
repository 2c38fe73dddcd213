#pragma once

#include <cstdint>
#include <span>

#include "translator/ir/module.hpp"

namespace scoria::translator {

/// Adds the functions and variables of an OpenCL SPIR-V module to `module`, with the names and linkage that
/// it gives them; an import has no body. Its constants are library tables, and its arithmetic is never
/// contracted. It does not verify, and resolves nothing. Throws Error.
void readLibrary(std::span<const uint32_t> spirv, ir::Module& module);

/// Points every use of an imported function or variable at the export of that name, and removes the import.
/// Of several LinkOnce definitions the first stays. An import that has no export is left as it is. Throws
/// Error on two exports of one name, and when an import's signature is not the export's. Linear in the
/// number of functions and variables, and of the uses that change.
void resolveImports(ir::Module& module);

}  // namespace scoria::translator
