#pragma once

// The steps that the passes of simplify.hpp share.

#include <unordered_set>

#include "translator/ir/module.hpp"
#include "translator/passes/simplify/known_bits.hpp"

namespace scoria::translator {

/// Simplifies the functions of one module. It learns from each, so callees should come first.
class Simplifier {
 public:
  explicit Simplifier(const KernelInfo& kernel) : known_(kernel) {}
  void run(ir::Function& function);

 private:
  /// Whether the result depends on the operands alone, and nothing else happens.
  bool isPure(const ir::Instruction& instruction) const;
  /// Returns whether another round may find more.
  bool foldAndMerge(ir::Function& function);
  void removeDeadCode(ir::Function& function);

  KnownBits known_;
  std::unordered_set<const ir::Function*> pureFunctions_;
  ir::ValueMap<uint32_t> lastLiveIn_;
  uint32_t sweeps_ = 0;
};

/// Returns whether it promoted any of the function's private objects.
bool promoteIn(ir::Function& function);

/// Replaces a terminator whose choice is known or does not matter. Returns whether it did.
bool foldBranch(ir::Instruction& terminator);

/// Replaces a small switch that only computes values with selects, and empties its arms. Returns whether it
/// did.
bool flattenSwitch(ir::Instruction& terminator);

/// Joins straight lines of blocks and bypasses empty ones. Returns whether a branch lost its choice.
bool mergeBlocks(ir::Function& function);

/// Removes the functions and variables that the kernel does not reach.
void removeUnusedGlobals(ir::Module& module);

}  // namespace scoria::translator
