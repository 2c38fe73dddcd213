#pragma once

// Passes that connect a kernel to its launch.

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Leaves the kernel without arguments. Values and buffers become Parameters, an aggregate a private object
/// that is filled from them, a local argument a Variable whose size is a specialisation constant, and an
/// image or a sampler its handle.
void lowerArguments(Translation& translation);

/// Each Printf appends a record to the printf buffer. Fills in Reflection::printfCalls.
void lowerPrintf(Translation& translation);

/// Each AsyncCopy becomes a loop in which the work-items of the group take turns.
void lowerAsyncCopies(Translation& translation);

/// Computes each WorkItem from Vulkan's inputs, the group size and Parameters, and stops the work-items that
/// ShaderKey::clipRange leaves out. Fills in Reflection::usesGroups and usesSubgroups.
void lowerWorkItems(Translation& translation);

/// Where a private object is a mere copy of an argument, and is indexed at run time, reads the argument in
/// the spill buffer instead. Then no work-item makes the copy.
void readArgumentsInPlace(Translation& translation);

/// Fills in Reflection::isBrief, and under ShaderKey::groupsInTurn puts the kernel in a loop over groups.
void runGroupsInTurn(Translation& translation);

/// Fills in Reflection::mergeableRows, and under ShaderKey::mergedRows makes each invocation do the work of
/// several work-items of a column, so that what they have in common is loaded and computed once. Where they
/// may branch apart, they take turns. Needs memory to have been lowered.
void mergeRows(Translation& translation);

/// Under Feature::CpuLanes, computes a work-item's ids from its sub-group and lane. The divisors are then
/// constants, where the driver's own ids take a division for each lane and axis.
void deriveIdsFromLanes(Translation& translation);

/// Fills in Reflection::fixableArguments, and under ShaderKey::fixedArguments makes them specialisation
/// constants. It runs after the last simplification, so the arithmetic is the same under both keys.
void fixArguments(Translation& translation);

/// Gives each Parameter that is still used a place in the push constants or the spill buffer, and reads it
/// from there. Requires Parameters of type i32 or i64. Fills in Reflection::parameters and the two sizes.
void layOutParameters(Translation& translation);

}  // namespace scoria::translator
