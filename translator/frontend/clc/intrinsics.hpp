#pragma once

#include <llvm/IR/Intrinsics.h>
#include <spirv/unified1/OpenCL.std.h>

#include <optional>

namespace scoria::clc {

/// The instruction of OpenCL.std that does what an intrinsic does, given its arguments less any boolean flag.
std::optional<OpenCLLIB::Entrypoints> stdInstruction(llvm::Intrinsic::ID intrinsic);

}  // namespace scoria::clc
