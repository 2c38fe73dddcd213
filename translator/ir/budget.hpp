#pragma once

#include <cstdint>

namespace scoria::ir {

/// Caps what one job, the reading of a program or the translation of a kernel, builds in its host's memory.
/// A few words of input can ask for megabytes, in the reader and in most passes, so the cap is on what is
/// made. It holds for the thread that creates it, since an instruction that is in no block knows no module.
class Budget {
 public:
  static constexpr uint64_t defaultBytes = uint64_t{2} << 30;

  /// Within another budget's life, it has no more bytes than that one.
  explicit Budget(uint64_t bytes = defaultBytes);
  ~Budget();
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  /// Throws translator::Error once this thread's budget, if it has one, is used up. Nothing is given back, so
  /// it also ends a job that keeps replacing what it has made.
  static void spend(uint64_t bytes);

 private:
  Budget* outer_;
  uint64_t limit_;
  uint64_t spent_ = 0;
};

}  // namespace scoria::ir
