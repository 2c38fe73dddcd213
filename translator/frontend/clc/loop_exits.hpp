#pragma once

#include <llvm/IR/Module.h>

namespace scoria::clc {

/// Keeps a non-uniform sub-group call inside its loop when only `break` or `return` can follow it. To a
/// compiler such a call lies after the loop, where the work-items of every iteration would make it together.
/// Also keeps those that `continue` from running ahead of their iteration.
/// Needs built-ins to have been lowered, and the blocks to be still in the order of the source.
void keepSubGroupCallsInLoops(llvm::Module& module);

}  // namespace scoria::clc
