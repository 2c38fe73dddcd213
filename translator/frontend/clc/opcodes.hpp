#pragma once

// Which SPIR-V instruction or mask stands for which of LLVM's.

#include <llvm/IR/Instructions.h>

#include <spirv/unified1/spirv.hpp>

namespace scoria::clc {

/// For an arithmetic instruction, or a cast that involves no boolean and no change of address space.
spv::Op arithmeticOp(const llvm::Instruction& instruction);

/// Pointers that are ordered are compared as integers.
spv::Op comparisonOp(const llvm::CmpInst& comparison);

uint32_t fastMathMask(llvm::FastMathFlags flags);

}  // namespace scoria::clc
