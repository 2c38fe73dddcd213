#include "layer/vulkan/thread.hpp"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "layer/base/log.hpp"

namespace scoria::vulkan {
namespace {

/// While it lives, this thread and those that it starts hear only of their own faults.
class SignalBlock {
 public:
  SignalBlock() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous_);
  }
  ~SignalBlock() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_;
};

/// Helper threads, for one job at a time.
class Crew {
 public:
  void run(unsigned helpers, const std::function<void()>& lane) {
    std::unique_lock lock(mutex_);
    if (lane_) {
      lock.unlock();
      return lane();
    }
    for (; threads_ < helpers; ++threads_) startThread("scoria-copy", [this] { help(); }).detach();
    lane_ = &lane;
    vacancies_ = helpers;
    hired_.notify_all();
    work(lock);
    vacancies_ = 0;
    done_.wait(lock, [&] { return working_ == 0; });
    lane_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void help() {
    std::unique_lock lock(mutex_);
    while (true) {
      hired_.wait(lock, [&] { return vacancies_ != 0; });
      --vacancies_;
      work(lock);
      if (working_ == 0) done_.notify_one();
    }
  }

  void work(std::unique_lock<std::mutex>& lock) {
    ++working_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*lane_)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure) failure_ = failure;
    --working_;
  }

  std::mutex mutex_;
  std::condition_variable hired_;
  std::condition_variable done_;
  const std::function<void()>* lane_ = nullptr;
  unsigned threads_ = 0;
  unsigned vacancies_ = 0;
  unsigned working_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void runLogged(const std::function<void()>& body) {
  try {
    body();
  } catch (const std::exception& error) {
    log(LogLevel::Error, error.what());
  }
}

std::thread startThread(const char* name, std::function<void()> body) {
  const SignalBlock block;
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    runLogged(body);
  });
}

namespace {

struct Background {
  const pid_t process = getpid();
  std::mutex running;
  std::atomic<bool> isStopped = false;
};

Background& background() {
  static auto* const state = new Background;
  return *state;
}

}  // namespace

void runInBackground(const std::function<void()>& body) {
  const std::lock_guard lock(background().running);
  if (!background().isStopped) body();
}

void stopBackgroundWork() {
  background().isStopped = true;
  // A forked child has the lock as it was, but not the thread that holds it.
  if (getpid() == background().process) const std::lock_guard wait(background().running);
}

unsigned laneCount() {
  // Eight copying threads fill a PCIe 5 link.
  static const unsigned count = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  return count;
}

void runOnLanes(unsigned count, const std::function<void()>& lane) {
  static Crew* const crew = new Crew;
  crew->run(std::clamp(count, 1U, laneCount()) - 1, lane);
}

}  // namespace scoria::vulkan
