#pragma once

#include <cstdint>

namespace llvm {
class Module;
}

namespace scoria::clc {

/// Makes every definition but the kernels internal, for a module that is a whole program.
void internalize(llvm::Module& module);

enum class Optimization : uint8_t {
  KeepAccesses,  ///< Only scalar variables go into registers, and an access out of bounds is not assumed
                 ///< away.
  Least,         ///< Variables go into registers.
  Full,          ///< For a GPU; but only the least, for a large library that is exported beside kernels.
};

/// Lowers the built-ins, drops what no external definition reaches, and optimises. Throws Error.
void optimize(llvm::Module& module, Optimization level = Optimization::Full);

}  // namespace scoria::clc
