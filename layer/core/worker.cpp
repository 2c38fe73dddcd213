#include "layer/core/worker.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "layer/vulkan/thread.hpp"

namespace scoria::core {
namespace {

thread_local bool isWorkerThread = false;

}  // namespace

struct Worker::State : std::enable_shared_from_this<State> {
  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable drained;
  TaskQueue tasks;
  std::thread::id thread;  ///< None while there is no thread.
  size_t reserved = 0;
  bool busy = false;
  bool abandoned = false;

  void serve() {
    constexpr std::chrono::seconds linger{1};
    isWorkerThread = true;
    std::unique_lock lock(mutex);
    const auto isWanted = [&] { return !tasks.empty() || (abandoned && reserved == 0); };
    while (true) {
      if (!posted.wait_for(lock, linger, isWanted) && reserved != 0) posted.wait(lock, isWanted);
      Task task = tasks.pop();
      if (!task) break;
      lock.unlock();
      vulkan::runLogged(task);
      task = {};
      lock.lock();
      busy = !tasks.empty();
      if (!busy) drained.notify_all();
    }
    thread = {};
  }

  void reserve() {
    const std::lock_guard lock(mutex);
    if (thread == std::thread::id()) {
      std::thread started =
          vulkan::startThread("scoria-worker", [self = shared_from_this()] { self->serve(); });
      thread = started.get_id();
      started.detach();
    }
    ++reserved;
  }

  /// Ends a reservation, with a task or an empty one.
  void redeem(Task task) {
    const std::lock_guard lock(mutex);
    --reserved;
    if (task) {
      tasks.push(std::move(task));
      busy = true;
    }
    posted.notify_one();
  }
};

/// It shares the worker's state, since the task may destroy the worker as soon as it is posted.
class Worker::Reservation {
 public:
  Reservation(std::shared_ptr<State> state, Task task) : state_(std::move(state)), task_(std::move(task)) {
    state_->reserve();
  }
  Reservation(Reservation&&) = default;
  ~Reservation() {
    if (state_) state_->redeem({});
  }

  void operator()() { std::exchange(state_, nullptr)->redeem(std::move(task_)); }

 private:
  std::shared_ptr<State> state_;
  Task task_;
};

Worker::Worker() : state_(std::make_shared<State>()) {}

Worker::~Worker() {
  const std::lock_guard lock(state_->mutex);
  state_->abandoned = true;
  state_->posted.notify_one();
}

void Worker::post(Task task) const { Reservation(state_, std::move(task))(); }

Task Worker::reserve(Task task) const { return Reservation(state_, std::move(task)); }

void Worker::drain() const {
  std::unique_lock lock(state_->mutex);
  state_->drained.wait(lock, [&] { return !state_->busy || state_->thread == std::this_thread::get_id(); });
}

bool Worker::isIdle() const {
  const std::lock_guard lock(state_->mutex);
  return !state_->busy && state_->reserved == 0;
}

const Worker& callbackWorker() {
  static const Worker* const worker = new Worker;
  return *worker;
}

const Worker& anyWorker() {
  static const auto* const workers =
      new std::vector<Worker>(std::max(std::thread::hardware_concurrency(), 1U));
  static std::atomic<size_t> turn = 0;
  const auto idle = std::ranges::find_if(*workers, &Worker::isIdle);
  return idle != workers->end() ? *idle : (*workers)[turn++ % workers->size()];
}

void awaitWorkers(const WorkCount& work) {
  if (!work.isZero() && !isWorkerThread) work.awaitZero();
}

}  // namespace scoria::core
