#pragma once

#include <atomic>
#include <mutex>

namespace scoria {

/// A value that the first thread to ask for it computes. If that throws, the next one tries again, where
/// std::call_once may hang.
template <class T>
class Lazy {
 public:
  const T& get(const auto& compute) const {
    if (isKnown_.load(std::memory_order_acquire)) return value_;
    const std::lock_guard lock(mutex_);
    if (!isKnown_) value_ = compute();
    isKnown_ = true;
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> isKnown_ = false;
  mutable T value_;
};

}  // namespace scoria
