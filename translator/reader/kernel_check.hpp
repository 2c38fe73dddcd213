#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "translator/reader/source_module.hpp"

namespace scoria::translator::reader {

/// Finds what would stop the kernels of a linked module from being translated. It looks at the code of each
/// function once, however many kernels reach it, and never at one that none reaches.
class KernelChecker {
 public:
  KernelChecker(const SourceFacts& facts, const Target& target) : facts_(facts), target_(target) {}

  /// Throws Error, or returns the kernel's description with its memory sizes.
  KernelInfo check(const EntryPoint& entry);

  /// The global and constant variables that the kernels reach, through code or through initialisers.
  const std::vector<ir::Variable*>& programVariables() const { return programVariables_; }

 private:
  struct Summary {
    std::vector<ir::Function*> callees;
    std::vector<const ir::Function*> calls;  ///< The callees, once for each call.
    std::vector<const ir::Variable*> localVariables;
    std::vector<const ir::Instruction*> groupFunctions;
    uint64_t privateBytes = 0;
    uint64_t size = 0;   ///< In instructions; once it is measured, with every call inlined.
    uint32_t depth = 0;  ///< Of its calls, itself included; 0 until it is measured.
  };

  Summary& summaryOf(ir::Function& function);
  /// Its callees must have been measured.
  void measure(const ir::Function& function, Summary& summary) const;
  void checkFeatures(const ir::Instruction& instruction) const;
  void reach(ir::Variable& variable);

  const SourceFacts& facts_;
  Target target_;
  std::unordered_map<const ir::Function*, Summary> summaries_;
  std::unordered_set<const ir::Variable*> reached_;
  std::vector<ir::Variable*> programVariables_;
  uint64_t references_ = 0;  ///< Those of a function count once for each kernel that reaches it.
};

}  // namespace scoria::translator::reader
