#pragma once

namespace llvm {
class Module;
}

namespace scoria::clc {

/// Makes every definition but the kernels internal, for a module that is a whole program.
void internalize(llvm::Module& module);

/// Lowers the built-ins, drops what no external definition reaches, and optimises for a GPU; unless `fully`,
/// only as far as putting variables into registers. The same holds for a large library that is exported
/// beside kernels.
void optimize(llvm::Module& module, bool fully = true);

}  // namespace scoria::clc
