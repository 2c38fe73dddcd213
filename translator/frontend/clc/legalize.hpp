#pragma once

namespace llvm {
class Function;
class Module;
class Type;
}  // namespace llvm

namespace scoria::clc {

/// Whether SPIR-V has the type: integers of 1, 8, 16, 32 and 64 bits, vectors of 2, 3, 4, 8 and 16 lanes.
bool isLegal(llvm::Type* type);

/// Leaves only what maps to SPIR-V one for one: legal types; logic, and no arithmetic or memory access, on
/// booleans; operations, memcpy and the intrinsics of `stdInstruction`; no constant expression in a function.
void legalize(llvm::Module& module);

// Its steps.

void expandIntrinsics(llvm::Function& function);

/// Turns illegal vectors into their lanes, and so bit casts of booleans and illegal types into shifts.
void splitVectors(llvm::Function& function);

/// Turns illegal scalar integers into one or more legal ones.
void splitIntegers(llvm::Function& function);

}  // namespace scoria::clc
