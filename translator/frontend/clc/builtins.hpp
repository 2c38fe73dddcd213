#pragma once

namespace llvm {
class Module;
}

namespace scoria::clc {

/// Replaces each call of an OpenCL C built-in that the module only declares, and each of LLVM's own atomics,
/// by plain LLVM instructions where they mean the same, and by operations otherwise.
void lowerBuiltins(llvm::Module& module);

}  // namespace scoria::clc
