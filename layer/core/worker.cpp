#include "layer/core/worker.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "layer/vulkan/thread.hpp"

namespace scoria::core {
namespace {

thread_local bool isWorkerThread = false;

}  // namespace

struct Worker::State {
  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable drained;
  std::deque<std::function<void()>> tasks;
  std::thread::id thread;  ///< None while there is no thread.
  size_t expected = 0;
  bool busy = false;
  bool abandoned = false;

  void serve() {
    constexpr std::chrono::seconds linger{1};
    isWorkerThread = true;
    std::unique_lock lock(mutex);
    const auto isWanted = [&] { return !tasks.empty() || abandoned; };
    while (true) {
      if (!posted.wait_for(lock, linger, isWanted) && expected != 0) posted.wait(lock, isWanted);
      if (tasks.empty()) break;
      std::function<void()> task = std::move(tasks.front());
      tasks.pop_front();
      lock.unlock();
      vulkan::runLogged(task);
      task = nullptr;
      lock.lock();
      busy = !tasks.empty();
      if (!busy) drained.notify_all();
    }
    thread = {};
  }
};

Worker::Worker() : state_(std::make_shared<State>()) {}

Worker::~Worker() {
  const std::lock_guard lock(state_->mutex);
  state_->abandoned = true;
  state_->posted.notify_one();
}

void Worker::ensureThread() const {
  if (state_->thread != std::thread::id()) return;
  std::thread thread = vulkan::startThread("scoria-worker", [state = state_] { state->serve(); });
  state_->thread = thread.get_id();
  thread.detach();
}

void Worker::expect() const {
  const std::lock_guard lock(state_->mutex);
  ensureThread();
  ++state_->expected;
}

void Worker::post(std::function<void()> task) const {
  // The task may destroy this worker as soon as the lock is released.
  const std::shared_ptr<State> state = state_;
  const std::lock_guard lock(state->mutex);
  ensureThread();
  if (state->expected != 0) --state->expected;
  state->tasks.push_back(std::move(task));
  state->busy = true;
  state->posted.notify_one();
}

void Worker::drain() const {
  std::unique_lock lock(state_->mutex);
  state_->drained.wait(lock, [&] { return !state_->busy || state_->thread == std::this_thread::get_id(); });
}

bool Worker::isIdle() const {
  const std::lock_guard lock(state_->mutex);
  return !state_->busy && state_->expected == 0;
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
