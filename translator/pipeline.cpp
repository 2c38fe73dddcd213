#include "translator/pipeline.hpp"

#include "translator/ir/verifier.hpp"
#include "translator/passes/legalize/legalize.hpp"
#include "translator/writer/writer.hpp"

namespace scoria::translator {
namespace {

#define PASS(name) \
  Pass { #name, name }

constexpr Pass pipeline[] = {
    // The kernel's interface: arguments, work-item functions, printf.

    // Built-in functions.

    // Inline and simplify.

    PASS(splitWideVectors),

    // Memory.

    // What the device lacks.
    PASS(legalizeIntegers),
    PASS(fuseMultiplyAdds),

    // Parameter layout.

    // Control flow.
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
