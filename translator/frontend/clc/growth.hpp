#pragma once

// Keeps a short source from growing past translator/frontend/limits.hpp.

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang
namespace llvm {
class Loop;
class Module;
}  // namespace llvm

#include <cstdint>

namespace scoria::clc {

/// Counts includes, macro expansions and tokens. clang cannot be stopped in the middle of an expansion, so a
/// source that has too many is a fatal error, which ends the process.
class PreprocessorLimits {
 public:
  explicit PreprocessorLimits(clang::Preprocessor& preprocessor);

  /// For each token that the parser gets.
  void count(const clang::Token& token);

 private:
  clang::Preprocessor& preprocessor_;
  uint64_t tokens_ = 0;
};

/// Throws Error if the functions that must be inlined would make the module too large.
void limitForcedInlining(llvm::Module& module);

/// Whether the count in the loop's pragma, if it has one, leaves it small enough.
bool mayUnroll(const llvm::Loop& loop);

}  // namespace scoria::clc
