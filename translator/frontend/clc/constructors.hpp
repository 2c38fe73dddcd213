#pragma once

#include <llvm/IR/Module.h>

namespace scoria::clc {

/// Replaces the module's list of constructors by a kernel, translator::initializerName, that calls them.
void gatherConstructors(llvm::Module& module);

}  // namespace scoria::clc
