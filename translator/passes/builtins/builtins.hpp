#pragma once

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Replaces OpenCL.std, conversions that round or saturate, float remainders and group functions by what
/// Vulkan has, and gives division the accuracy that OpenCL asks for. The larger functions become calls into
/// the built-in library, which is linked in on demand. Work-group functions leave WorkItem instructions,
/// barriers and local variables behind, so this runs before those are lowered.
void lowerBuiltins(Translation& translation);

/// Throws Error unless an OpenCL instruction exists, and has arguments that fit it.
void checkBuiltin(const ir::Instruction& instruction);

/// The bytes of local memory that lowerBuiltins adds to a kernel with these Group instructions.
uint64_t groupScratchSize(std::span<const ir::Instruction* const> groups, const KernelInfo& kernel,
                          const Target& target);

}  // namespace scoria::translator
