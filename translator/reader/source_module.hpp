#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "translator/ir/module.hpp"
#include "translator/program.hpp"

namespace scoria::translator::reader {

struct EntryPoint {
  ir::Function* function = nullptr;
  KernelInfo info;  ///< Without the memory sizes, which depend on linking.
  bool allowsContraction = true;
  bool isInitializer = false;
  std::optional<uint32_t> subgroupSize;
};

/// A pointer parameter whose callers must pass a copy of the object.
struct ByValueParameter {
  ir::Argument* argument;
  uint64_t size;
  uint64_t alignment;
};

/// What SPIR-V modules say beyond the IR that is made of them.
struct SourceFacts {
  std::vector<EntryPoint> entryPoints;
  std::vector<ByValueParameter> byValueParameters;
  /// Functions that were left without a body, and why: an error only if a kernel reaches one.
  std::unordered_map<const ir::Function*, std::string> unsupported;
  std::vector<SourceLocation> locations{1};  ///< By ir::Instruction::location.
};

struct ReadOptions {
  bool contracts = false;  ///< Whether float arithmetic gets Flag::Contract, where no decoration forbids it.
  bool isRelaxed = false;  ///< Whether all float arithmetic gets Flag::Relaxed.
  bool keepsLocations = false;
};

/// Adds a module's functions and variables to `module`, and the rest to `facts`. Throws Error on most
/// faults; those that ir::verify finds are left to it.
void readModule(const Input& input, ReadOptions options, ir::Module& module, SourceFacts& facts);

/// Makes every call copy the objects that it passes by value. Runs once imports are resolved.
void copyByValueArguments(const SourceFacts& facts);

}  // namespace scoria::translator::reader
