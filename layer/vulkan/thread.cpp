#include "layer/vulkan/thread.hpp"

#include <pthread.h>
#include <signal.h>

#include <atomic>
#include <chrono>
#include <utility>

#include "layer/base/default_arithmetic.hpp"
#include "layer/base/work_count.hpp"
#include "layer/vulkan/clock.hpp"

namespace scoria::vulkan {
namespace {

WorkCount compiling;
WorkCount recording;
std::atomic<bool> isStopped = false;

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

}  // namespace

std::thread startThread(const char* name, std::function<void()> body) {
  const SignalBlock block;
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    const DefaultArithmetic arithmetic;
    runLogged(body);
  });
}

void waitAtExit(const std::function<bool()>& wait) {
  constexpr uint64_t mostNanoseconds = 5'000'000'000;
  static std::atomic<bool> isTimeUp = false;
  const uint64_t start = now();
  while (!isTimeUp && !wait()) isTimeUp = now() - start > mostNanoseconds;
}

std::shared_ptr<const void> permitBackgroundWork(BackgroundWork kind) {
  WorkCount& permits = kind == BackgroundWork::Compiling ? compiling : recording;
  permits.begin();
  const std::shared_ptr<const void> permit(&permits, [&permits](const void*) { permits.end(); });
  return isStopped ? nullptr : permit;
}

void stopBackgroundWork() {
  isStopped = true;
  compiling.awaitZero();
  waitAtExit([] {
    if (recording.isZero()) return true;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    return false;
  });
}

}  // namespace scoria::vulkan
