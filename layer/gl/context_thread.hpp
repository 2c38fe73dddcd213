#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace scoria::gl {

/// A thread on which a context stays current. Making it current on the application's threads instead would
/// flush their contexts and cost more than handing the work over.
class ContextThread {
 public:
  ContextThread();
  ~ContextThread();

  /// Runs `job` on the thread, waits for it, and throws what it threw. A job must not call this.
  void run(const std::function<void()>& job);

 private:
  void serve();

  std::mutex callers_;
  const std::function<void()>* job_ = nullptr;  ///< Null asks the thread to end.
  std::exception_ptr failure_;
  std::atomic<int> busy_ = 0;
  std::thread thread_;
};

}  // namespace scoria::gl
