#pragma once

#include "translator/ir/module.hpp"

namespace scoria::translator::reader {

/// Gives bodies to the unresolved imports that are OpenCL C built-ins which LLVM's back end leaves as calls:
/// some atomics, the fences, and the functions of generic pointers.
void defineImportedBuiltIns(ir::Module& module);

}  // namespace scoria::translator::reader
