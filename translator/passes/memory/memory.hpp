#pragma once

// Passes that turn OpenCL's untyped memory into Vulkan's, in the order in which they run.

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Gives each generic pointer that can point into only one address space the type of that space.
void inferSpaces(Translation& translation);

/// Each MemCopy becomes the widest loads and stores that its alignment allows, in a loop unless they are few.
void lowerMemCopies(Translation& translation);

/// Moves the constant parts of buffer addresses to the end. Neighbouring accesses then share a base, and a
/// driver folds the rest into the access. On a CPU it does the same for local memory.
void separateConstantOffsets(Translation& translation);

/// Accesses through generic pointers branch on the pointer's tag. Afterwards no IsInSpace is left, no local
/// or private pointer is cast to or from another space, and pointers are loaded and stored as integers.
void lowerGenericPointers(Translation& translation);

/// Finds which buffers the kernel reads and writes, for Reflection, and sets Flag::ReadOnly where it holds.
void analyzeBufferAccess(Translation& translation);

/// In each loop of one block, keeps memory at an unchanging address in a register, if no other access of the
/// loop can touch it: the load goes before the loop and the store after it. Needs Flag::ReadOnly to be set.
void hoistLoopAccesses(Translation& translation);

/// Within a block, neighbouring loads or stores that fill up to 16 aligned bytes become one: any in
/// buffers, and in local memory those of vectors, or on a CPU those of scalars.
void mergeAccesses(Translation& translation);

/// Makes the scopes and semantics of barriers and atomics valid for Vulkan, and sets Flag::Coherent on the
/// plain accesses that they order.
void applyMemoryModel(Translation& translation);

/// Local and private objects become typed arrays, and pointers into them indices.
void lowerArrays(Translation& translation);

/// Fills in Reflection::localBytes and localPadding, from the arrays that are left.
void measureLocalMemory(Translation& translation);

/// All other pointers become 64-bit device addresses, and their accesses ones that the device can make.
/// Program variables are found in ProgramData; library tables go to Reflection::tables.
void lowerAddresses(Translation& translation);

}  // namespace scoria::translator
