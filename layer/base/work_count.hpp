#pragma once

#include <atomic>

namespace scoria {

/// Counts pieces of work that other threads may wait for. It must outlive every call of `end`.
class WorkCount {
 public:
  void begin() { ++count_; }
  void end() {
    if (--count_ == 0) count_.notify_all();
  }

  bool isZero() const { return count_ == 0; }
  void awaitZero() const {
    while (const unsigned count = count_) count_.wait(count);
  }

 private:
  std::atomic<unsigned> count_ = 0;
};

}  // namespace scoria
