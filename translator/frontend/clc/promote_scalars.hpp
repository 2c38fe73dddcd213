#pragma once

namespace llvm {
class Function;
}

namespace scoria::clc {

/// Puts the variables that are only loaded and stored whole into registers. LLVM's own promotion walks the
/// rest of the function for each variable, which takes quadratic time.
void promoteScalars(llvm::Function& function);

}  // namespace scoria::clc
