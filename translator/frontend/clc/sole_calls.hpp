#pragma once

// Functions that have one call. LLVM inlines callees first, which copies a chain of them again at each level.

namespace llvm {
class Module;
}

namespace scoria::clc {

/// clang makes each kernel a wrapper round a function that other kernels can call. Where none does, this
/// moves the body back.
void unwrapKernels(llvm::Module& module);

/// Inlines them callers first, so that each body is copied once. Like LLVM, it leaves very large ones.
void inlineSoleCalls(llvm::Module& module);

}  // namespace scoria::clc
