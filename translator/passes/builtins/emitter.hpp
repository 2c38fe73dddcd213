#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "translator/ir/builder.hpp"
#include "translator/passes/translation.hpp"

namespace scoria::translator::builtins {

namespace cl = OpenCLLIB;
using ir::Flag;
using ir::Instruction;
using ir::List;
using ir::Op;
using ir::Type;
using ir::Value;

class Library;

/// How the bits of a half, float or double are laid out.
struct FloatFormat {
  explicit constexpr FloatFormat(unsigned width)
      : bits(width),
        mantissaBits(width == 16   ? 10
                     : width == 32 ? 23
                                   : 52) {}

  constexpr uint64_t signBit() const { return uint64_t{1} << (bits - 1); }
  constexpr uint64_t magnitudeMask() const { return signBit() - 1; }
  constexpr uint64_t mantissaMask() const { return (uint64_t{1} << mantissaBits) - 1; }
  constexpr uint64_t infinity() const { return magnitudeMask() - mantissaMask(); }
  constexpr uint64_t quietNan() const { return infinity() | uint64_t{1} << (mantissaBits - 1); }
  constexpr uint64_t bias() const { return infinity() >> (mantissaBits + 1); }
  constexpr uint64_t powerOfTwo(int exponent) const {
    return (bias() + static_cast<uint64_t>(exponent)) << mantissaBits;
  }

  unsigned bits;
  unsigned mantissaBits;
};

/// Whose code is being lowered, which decides how accurate it must be.
enum class Origin : uint8_t { Program, RelaxedProgram, Library };

/// A builder for the lowerings. All that it emits is final: nothing is lowered a second time.
class Emitter : public ir::Builder {
 public:
  Emitter(const Builder& position, Translation& translation, Library& library, Origin origin)
      : Builder(position), translation(translation), library(library), origin(origin) {}

  Translation& translation;
  Library& library;
  const Origin origin;

  bool has(Feature feature) const { return translation.target.has(feature); }
  bool fuses(Type type) const { return has(type.bits == 64 ? Feature::FusedFma64 : Feature::FusedFma32); }
  /// Relaxed maths loosens the bounds of single precision only.
  bool isRelaxed(Type type) const { return origin == Origin::RelaxedProgram && type.bits == 32; }

  /// Emits an OpenCL.std instruction's lowering. Throws Error if the arguments do not fit it.
  Value* invoke(uint64_t number, Type type, List<Value*> arguments, List<uint64_t> literals = {});
  Value* invoke(uint64_t number, List<Value*> arguments) {
    return invoke(number, arguments[0]->type(), arguments);
  }

  Value* bitsOf(Value* x) { return bitcast(x, x->type().asInt()); }
  Value* like(Value* model, double value) const { return floatConstant(model->type(), value); }
  Value* isNegative(Value* integer) { return compareWith(Op::SLessThan, integer, 0); }
  /// All ones in the negative lanes.
  Value* signMask(Value* integer) {
    return binaryWith(Op::ShiftRightArithmetic, integer, integer->type().bits - 1U);
  }
  Value* isNan(Value* x) { return emit(Op::IsNan, x->type().asBool(), {x}); }
  Value* isInfinite(Value* x) { return emit(Op::IsInf, x->type().asBool(), {x}); }
  Value* absolute(Value* x) { return glsl(GLSLstd450FAbs, {x}); }
  Value* floatAdd(Value* x, Value* y) { return binary(Op::FAdd, x, y); }
  Value* floatSubtract(Value* x, Value* y) { return binary(Op::FSub, x, y); }
  Value* floatMultiply(Value* x, Value* y) { return binary(Op::FMul, x, y); }
  Value* scale(Value* x, double factor) { return floatMultiply(x, like(x, factor)); }
  Value* nativeDivide(Value* x, Value* y) { return binary(Op::FDiv, x, y)->set(Flag::Native); }
  /// x * y + z, fused where that is what the device does.
  Value* multiplyAdd(Value* x, Value* y, Value* z) {
    return fuses(x->type()) ? glsl(GLSLstd450Fma, {x, y, z}) : floatAdd(floatMultiply(x, y), z);
  }
};

}  // namespace scoria::translator::builtins
