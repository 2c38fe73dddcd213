#include "layer/gl/context_thread.hpp"

#include <utility>

#include "layer/vulkan/clock.hpp"
#include "layer/vulkan/thread.hpp"

namespace scoria::gl {
namespace {

/// Waking a thread takes as long as most jobs, and a release soon follows an acquire.
constexpr uint64_t spinNanoseconds = 500'000;

void awaitChange(const std::atomic<int>& state, int from) {
  const uint64_t end = vulkan::now() + spinNanoseconds;
  while (state == from && vulkan::now() < end) std::this_thread::yield();
  state.wait(from);
}

void change(std::atomic<int>& state, int to) {
  state = to;
  state.notify_all();
}

}  // namespace

ContextThread::ContextThread() : thread_(vulkan::startThread("scoria-gl", [this] { serve(); })) {}

ContextThread::~ContextThread() {
  job_ = nullptr;
  change(busy_, 1);
  thread_.join();
}

void ContextThread::run(const std::function<void()>& job) {
  const std::lock_guard lock(callers_);
  job_ = &job;
  change(busy_, 1);
  awaitChange(busy_, 1);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ContextThread::serve() {
  for (awaitChange(busy_, 0); job_; awaitChange(busy_, 0)) {
    try {
      (*job_)();
    } catch (...) {
      failure_ = std::current_exception();
    }
    change(busy_, 0);
  }
}

}  // namespace scoria::gl
