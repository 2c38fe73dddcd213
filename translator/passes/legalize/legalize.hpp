#pragma once

// Passes that remove what Vulkan, or this device, does not have.

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Under Options::denormalsAreZero, makes the denormal constants of the kernel's float arithmetic zero. Other
/// denormals are left to the device, since flushing them would cost the speed that the option asks for.
void flushDenormalConstants(Translation& translation);

/// Follows each buffer load of more than 32 bytes with a fence on local memory, in kernels that have none,
/// where it costs a GPU nothing. Without it a driver that is short of registers takes the first piece of many
/// such loads, then the second, and so fetches every cache line several times.
void keepWideLoadsTogether(Translation& translation);

/// Cuts every vector of more than four lanes into pieces of four or fewer, in loads, stores, phis and calls
/// too. Needs OpenCL and Printf instructions to have been lowered.
void splitWideVectors(Translation& translation);

/// Writes 64-bit division and remainder as multiplications, except where a CPU's instruction is quicker.
/// NVIDIA's driver (580) would call a routine, and may take the results of two calls for the same value.
void expandLongDivision(Translation& translation);

/// Rewrites the integer operations that Vulkan leaves undefined or has for 32 bits only: the remainder of
/// negative numbers, counting and reversing bits, and the high half of a product.
void legalizeIntegers(Translation& translation);

/// On a target without 8-bit or 16-bit integers, holds each in a word. What is loaded or stored narrow must
/// be in a buffer whose width the target can access. Needs legalizeIntegers to have run.
void widenNarrowIntegers(Translation& translation);

/// Writes each exchange of two neighbouring bytes as a multiplication and a shift. NVIDIA's driver (580)
/// recognises the usual forms as a 16-bit byte swap, and compiles that to zero.
void disguiseByteSwaps(Translation& translation);

/// Hides from that driver the other integer shapes that it is known to get wrong, each at the cost of an
/// instruction or two. Needs legalizeIntegers to have run.
void disguiseIntegerShapes(Translation& translation);

/// Turns a multiplication and the addition that alone uses it into an fma, where both allow contraction and
/// the device fuses. The writer forbids the driver to do so, since that would allow it to reassociate too.
void fuseMultiplyAdds(Translation& translation);

/// Hides from the driver the float zeros that Mesa (25.0) gets wrong, even in the mode that keeps their
/// signs. It takes a constant or a root that is -0 for its own magnitude, and loses the zero's sign in a
/// choice between 0 and 1 or -1, also of integers with those bits. Lavapipe drops an added +0, makes 0 / x
/// zero, and leaves x / 0 undefined. Also hides the constants for which NVIDIA's driver (580) forgets NaN: a
/// bound that every magnitude passes, and the 0 in max(min(x, 1), 0).
void hideFloatZeros(Translation& translation);

/// Where a private array's index is a choice among constants, stores at each of them, and keeps the old value
/// at the others. NVIDIA's driver (580) may store at the wrong one.
void storeAtEachChoice(Translation& translation);

/// Makes the deeper tree the first operand of each bitwise operation. NVIDIA's driver (580) then finds every
/// function of three words, such as their majority, for which it has one instruction.
void orderLogicOperands(Translation& translation);

/// Splits each phi of a vector of words into its lanes, and the operations that feed it. NVIDIA's driver
/// (580) would keep each lane in two registers, and copy it at every join.
void splitVectorPhis(Translation& translation);

/// On a GPU, converts floats to 64-bit integers word by word: for the low word alone, NVIDIA's driver (580)
/// would use a conversion that saturates. On a target without 64-bit integers, also writes their conversion
/// to floats, extremes, switches and sub-group arithmetic with plainer operations, and loads and stores them
/// as words. Needs legalizeIntegers to have run.
void expandLongOperations(Translation& translation);

/// On such a target, then, holds each 64-bit integer and each address in two words, and simplifies. Needs
/// parameters to have been laid out.
void splitLongIntegers(Translation& translation);

}  // namespace scoria::translator
