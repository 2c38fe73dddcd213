#pragma once

// The tables that say how each instruction of OpenCL.std is lowered.

#include <span>
#include <string_view>
#include <vector>

#include "translator/passes/builtins/emitter.hpp"

namespace scoria::translator::builtins {

struct Builtin;

/// A use of a built-in, whose arguments fit its signature.
struct Call {
  const Builtin& builtin;
  Type type;
  std::vector<Value*> arguments;
  std::span<const uint64_t> literals;

  Value* operator[](size_t index) const { return arguments[index]; }
  /// Throws Error, naming the built-in, unless `holds`.
  void require(bool holds) const;
};

using Lower = Value* (*)(Emitter&, const Call&);

struct Builtin {
  cl::Entrypoints number;
  std::string_view name;
  /// A letter for the result, then one for each argument and literal. The first f, i or x fixes a type T.
  ///   f, i, x  T, which is a float, an integer, or either      s  one lane of T
  ///   k        an integer with as many lanes as T              n  the same, of 32 bits
  ///   v        T with any number of lanes                      h  T with lanes half as wide
  ///   o        a scalar integer                                p  a pointer
  ///   -        nothing                                         #  a literal
  /// A scalar that is given for an f, i, x, k or n argument is spread over the lanes.
  std::string_view signature;
  Lower lower;
};

std::span<const Builtin> commonBuiltins();
std::span<const Builtin> geometricBuiltins();
std::span<const Builtin> integerBuiltins();
std::span<const Builtin> mathsBuiltins();
std::span<const Builtin> vectorBuiltins();

/// The GLSL instruction does just what the built-in does.
template <GLSLstd450 Number>
Value* asGlsl(Emitter& e, const Call& call) {
  return e.glsl(Number, call.arguments);
}

/// Another built-in does all that this one must.
template <cl::Entrypoints Number>
Value* sameAs(Emitter& e, const Call& call) {
  return e.invoke(Number, call.type, call.arguments);
}

/// The call with its half arguments and result made float.
Call widened(Emitter& e, const Call& call);
/// The result of a widened call, as `type`.
Value* narrowed(Emitter& e, Value* result, Type type);

/// Does half precision in float, and rounds once at the end.
template <Lower Inner>
Value* halfInFloat(Emitter& e, const Call& call) {
  return narrowed(e, Inner(e, widened(e, call)), call.type);
}

}  // namespace scoria::translator::builtins
