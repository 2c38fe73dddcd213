#pragma once

// Passes that make a module smaller and plainer without changing what it computes.

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Inlines, promotes private objects and simplifies. A body is inlined if it is small or called once; and
/// also if it is marked Always or takes or gives a pointer, while that has added fewer than 20,000
/// instructions plus 32 times the module's own (or just 20,000, for pointers to buffers). Other bodies stay
/// functions, so size grows linearly.
void inlineFunctions(Translation& translation);

/// Turns each private object that is only accessed at constant offsets into SSA values, whatever the types of
/// the accesses.
void promotePrivateObjects(Translation& translation);

/// Folds constants and identities, narrows 64-bit arithmetic, merges equal values, and removes dead code,
/// branches, functions and variables. Float results stay bit for bit. It makes no type that was not there
/// except 32-bit integers, and no operation that a lowering would have had to remove.
void simplify(Translation& translation);

/// Reuses a load of the same pointer and type earlier in the block, if nothing with an effect lies between.
void removeRepeatedLoads(Translation& translation);

/// The result of an instruction, in a block, whose operands are constants. Null where the bits are the
/// device's to decide: for float division, double arithmetic, NaNs, denormals, rounding modes and saturation.
ir::Constant* foldConstant(ir::Instruction& instruction);

}  // namespace scoria::translator
