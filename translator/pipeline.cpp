#include "translator/pipeline.hpp"

#include "translator/ir/verifier.hpp"
#include "translator/passes/builtins/builtins.hpp"
#include "translator/passes/check/check.hpp"
#include "translator/passes/image/image.hpp"
#include "translator/passes/interface/interface.hpp"
#include "translator/passes/legalize/legalize.hpp"
#include "translator/passes/memory/memory.hpp"
#include "translator/passes/simplify/simplify.hpp"
#include "translator/passes/structure/structure.hpp"
#include "translator/writer/writer.hpp"

namespace scoria::translator {
namespace {

#define PASS(name) \
  Pass { #name, name }

constexpr Pass pipeline[] = {
    // The kernel's interface: arguments, printf, copies by a whole group.
    PASS(lowerArguments),
    PASS(lowerPrintf),
    PASS(lowerAsyncCopies),

    // Built-in functions, whose own constants must stay as they are.
    PASS(flushDenormalConstants),
    PASS(lowerBuiltins),

    // Work-item functions, which the built-in library calls too.
    PASS(lowerWorkItems),

    // Inline and simplify.
    PASS(promotePrivateObjects),
    PASS(inlineFunctions),

    // Images, now that most of their handles are constants.
    PASS(lowerImages),

    // Checks, while the accesses are still as the program has them.
    PASS(checkBounds),

    // What hides values from the simplifier.
    PASS(inferSpaces),
    PASS(lowerMemCopies),
    PASS(keepWideLoadsTogether),
    PASS(splitWideVectors),
    PASS(separateConstantOffsets),
    PASS(simplify),
    PASS(removeRepeatedLoads),
    PASS(readArgumentsInPlace),

    // Memory.
    PASS(inferSpaces),
    PASS(lowerGenericPointers),
    PASS(analyzeBufferAccess),
    PASS(hoistLoopAccesses),
    PASS(mergeAccesses),
    PASS(applyMemoryModel),
    PASS(lowerArrays),
    PASS(lowerAddresses),
    PASS(simplify),

    // What the device lacks.
    PASS(expandLongDivision),
    PASS(legalizeIntegers),
    PASS(widenNarrowIntegers),
    PASS(disguiseByteSwaps),
    PASS(disguiseIntegerShapes),
    PASS(fuseMultiplyAdds),
    PASS(hideFloatZeros),
    PASS(simplify),

    // The shape of a dispatch.
    PASS(runGroupsInTurn),
    PASS(mergeRows),
    PASS(deriveIdsFromLanes),
    PASS(measureLocalMemory),

    // Parameter layout.
    PASS(fixArguments),
    PASS(layOutParameters),

    // 64-bit integers on a device that lacks them, now that no pass makes more.
    PASS(expandLongOperations),
    PASS(splitLongIntegers),

    // Forms that drivers compile better.
    PASS(storeAtEachChoice),
    PASS(orderLogicOperands),
    PASS(splitVectorPhis),

    // Control flow.
    PASS(structureControlFlow),
};

}  // namespace

std::span<const Pass> passes() { return pipeline; }

Shader runPipeline(Translation& translation) {
  for (const Pass& pass : pipeline) {
    pass.run(translation);
#ifndef NDEBUG
    try {
      ir::verify(translation.module);
    } catch (const Error& error) {
      throw Error("internal error after " + std::string(pass.name) + ": " + error.what());
    }
#endif
  }
  return {writeShader(translation), std::move(translation.reflection)};
}

}  // namespace scoria::translator
