#pragma once

#include <span>
#include <string_view>

#include "translator/passes/translation.hpp"

namespace scoria::translator {

struct Pass {
  std::string_view name;
  void (*run)(Translation&);
};

/// The passes, in the order in which they run; some run more than once.
std::span<const Pass> passes();

/// Runs every pass over a kernel as the reader made it, and writes the shader.
Shader runPipeline(Translation& translation);

}  // namespace scoria::translator
