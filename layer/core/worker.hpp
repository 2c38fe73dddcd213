#pragma once

#include <functional>
#include <memory>

namespace scoria::core {

/// Runs tasks in order, on a thread that exists only while there have lately been any. A task may destroy its
/// worker.
class Worker {
 public:
  Worker();
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Keeps a thread for one more `post`, which then cannot fail for want of one.
  void expect() const;
  void post(std::function<void()> task) const;
  /// Returns once no task is left; at once, if a task calls it.
  void drain() const;
  /// Whether the caller is one of its tasks.
  bool isCurrent() const;

 private:
  struct State;
  void ensureThread() const;

  std::shared_ptr<State> state_;
};

/// The application's callbacks have a thread to themselves, so that a slow one holds up nothing but the
/// others.
const Worker& callbackWorker();
/// For tasks that may run side by side: each call gives the next of as many workers as there are cores.
const Worker& anyWorker();

}  // namespace scoria::core
