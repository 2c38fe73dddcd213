#pragma once

#include <string_view>

#include "translator/passes/builtins/emitter.hpp"

namespace scoria::translator::builtins {

struct Results {
  Value* returned = nullptr;
  Value* stored = nullptr;
};

/// Applies a scalar function of the library to each lane. The first argument's precision picks the function:
/// "exp" on floats is exp_f32. Unless `stored` is void, the function's last parameter points to a second
/// result.
Results callLibrary(Emitter& e, std::string_view name, Type returned, Type stored, List<Value*> arguments);

inline Value* callLibrary(Emitter& e, std::string_view name, Type returned, List<Value*> arguments) {
  return callLibrary(e, name, returned, ir::voidType, arguments).returned;
}

}  // namespace scoria::translator::builtins
