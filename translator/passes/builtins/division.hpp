#pragma once

// Division and square roots, with OpenCL's accuracy over the whole range, in every precision.

#include "translator/passes/builtins/emitter.hpp"

namespace scoria::translator::builtins {

Value* divide(Emitter& e, Value* x, Value* y);
Value* squareRoot(Emitter& e, Value* x);
Value* reciprocalSquareRoot(Emitter& e, Value* x);

}  // namespace scoria::translator::builtins
