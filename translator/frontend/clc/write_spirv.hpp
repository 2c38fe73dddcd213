#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class Module;
}

namespace scoria::clc {

/// The module flag that gives every kernel the ContractionOff mode.
inline constexpr char contractionOffFlag[] = "scoria.contraction-off";

/// Legalises the module in place, and writes it as OpenCL SPIR-V 1.4. Declared built-ins and intrinsics
/// become instructions; other declarations are imported, and definitions that are not internal exported.
/// Throws Error.
std::vector<uint32_t> writeSpirv(llvm::Module& module);

}  // namespace scoria::clc
