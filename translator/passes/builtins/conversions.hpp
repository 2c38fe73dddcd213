#pragma once

// Exact conversions in every rounding mode, from the few that Vulkan promises.

#include "translator/passes/builtins/emitter.hpp"

namespace scoria::translator::builtins {

/// With the values of SPIR-V's FPRoundingMode.
enum class Rounding : uint8_t { NearestEven, TowardZero, Up, Down };

/// The mode that the first literal names, if there is one.
Rounding roundingOf(std::span<const uint64_t> literals, Rounding otherwise);

Value* convertFloat(Emitter& e, Value* x, unsigned bits, Rounding rounding = Rounding::NearestEven);

/// Between floats and the 16-bit integers that hold halves. They keep denormals, and need no half type.
Value* encodeHalf(Emitter& e, Value* x, Rounding rounding);
Value* decodeHalf(Emitter& e, Value* bits);

/// The value of any conversion instruction, or null if the device takes it as it is.
Value* lowerConversion(Emitter& e, Instruction& conversion);

}  // namespace scoria::translator::builtins
