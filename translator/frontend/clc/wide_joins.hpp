#pragma once

namespace llvm {
class Function;
}

namespace scoria::clc {

/// simplifycfg searches all the paths into a block for each empty one that it removes, such as the end of
/// each case of a switch. This makes very many paths meet in groups first, which simplifycfg then joins
/// again.
void groupWideJoins(llvm::Function& function);

}  // namespace scoria::clc
