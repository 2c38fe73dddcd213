#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>

#include "translator/ir/module.hpp"
#include "translator/program.hpp"

namespace scoria::translator {

/// Where each of a program's global and constant variables lies in its ProgramData, by the variable's name,
/// which linking makes unique.
using VariableOffsets = std::unordered_map<std::string, uint64_t>;

/// One kernel on its way to a shader. Every pass is a `void pass(Translation&)`.
struct Translation {
  ir::Module module;  ///< The kernel, which is the only function marked as one, and what it reaches.
  Target target;
  Options options;
  ShaderKey key;
  KernelInfo kernel;
  const VariableOffsets* variableOffsets = nullptr;
  std::span<const SourceLocation> locations;  ///< By Instruction::location.
  Reflection reflection;                      ///< Each pass fills in what it decides.

  bool hasLocalVariable() const {
    return std::ranges::any_of(module.variables(),
                               [](const ir::Variable* it) { return it->type().space == ir::Space::Local; });
  }
};

}  // namespace scoria::translator
