#pragma once

// SPIR-V instructions that LLVM has no form of, carried through its passes as calls.

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/OpenCL.std.h>

#include <optional>
#include <spirv/unified1/spirv.hpp>

namespace scoria::clc {

using Builder = llvm::IRBuilder<>;

struct Operand {
  enum class Kind : uint8_t {
    Value,
    Literal,
    OpenClStd,     ///< The instruction set, and `word` as the instruction.
    SampledImage,  ///< An image, to be combined with the sampler that is the next operand.
  };

  /// A pointer is cast to point to `pointee`, if that is given.
  Operand(llvm::Value* value, llvm::Type* pointee = nullptr) : value(value), pointee(pointee) {}
  Operand(Kind kind, uint32_t word, llvm::Value* value = nullptr) : kind(kind), word(word), value(value) {}

  Kind kind = Kind::Value;
  uint32_t word = 0;
  llvm::Value* value = nullptr;
  llvm::Type* pointee = nullptr;
};

inline Operand literal(uint32_t word) { return {Operand::Kind::Literal, word}; }

using Operands = llvm::SmallVector<Operand, 6>;

enum class Effects : uint8_t {
  None,
  ReadsPointee,
  WritesPointee,
  ReadsImage,
  WritesImage,  ///< Or other memory that no pointer reaches.
  Collective,   ///< It exchanges values between work-items.
  Any,
  Ordering,  ///< Any, and other work-items' stores may appear.
};

/// OpLoad stands for loading the built-in variable that its one literal names.
struct Operation {
  spv::Op op;
  llvm::Type* result;
  Operands operands;
  Effects effects = Effects::None;
  spv::Capability capability = spv::CapabilityKernel;
  bool saturated = false;
  std::optional<spv::FPRoundingMode> rounding;
};

llvm::Value* emit(Builder& b, const Operation& operation);

/// An instruction of OpenCL.std.
llvm::Value* emitStd(Builder& b, OpenCLLIB::Entrypoints instruction, llvm::Type* result, Operands operands,
                     Effects effects = Effects::None);

bool isOperation(const llvm::Function& function);

/// Whether it is an operation whose effects are Ordering.
bool ordersMemory(const llvm::Function& function);

/// What `emit` was given for this call.
Operation operationOf(const llvm::CallInst& call);

}  // namespace scoria::clc
