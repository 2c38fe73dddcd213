#pragma once

#include "translator/ir/module.hpp"

namespace scoria::ir {

/// Checks operand counts and types, terminators, phis and dominance, and throws translator::Error at the
/// first fault. Passes may assume all that it checks, so it is also the gate for modules that users supply.
/// The arguments of OpenCL, Glsl and Group are for the passes that know those instructions to check.
void verify(const Function& function);
void verify(const Module& module);

/// Whether the instruction's operands, literals and result fit its operation.
bool isWellTyped(const Instruction& instruction);

}  // namespace scoria::ir
