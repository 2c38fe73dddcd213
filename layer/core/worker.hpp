#pragma once

#include <memory>

#include "layer/base/task.hpp"
#include "layer/base/work_count.hpp"

namespace scoria::core {

/// Runs tasks in order, on a thread that exists only while there have lately been any. A task may destroy its
/// worker.
class Worker {
 public:
  Worker();
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void post(Task task) const;
  /// A task that posts `task`, and cannot fail: a thread is kept for it until it is called or dropped.
  Task reserve(Task task) const;
  /// Returns once no task is left; at once, if a task calls it.
  void drain() const;
  /// Whether no task is running, posted or reserved.
  bool isIdle() const;

 private:
  struct State;
  class Reservation;

  std::shared_ptr<State> state_;
};

/// The application's callbacks have a thread to themselves, so that a slow one holds up nothing but the
/// others.
const Worker& callbackWorker();
/// For tasks that may run side by side: one of as many workers as there are cores, idle if any is.
const Worker& anyWorker();

/// Waits for work that workers do; but not in a task, which that work may be waiting for.
void awaitWorkers(const WorkCount& work);

}  // namespace scoria::core
