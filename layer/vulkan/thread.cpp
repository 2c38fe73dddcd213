#include "layer/vulkan/thread.hpp"

#include <pthread.h>
#include <signal.h>

#include <atomic>
#include <exception>
#include <utility>

#include "layer/base/log.hpp"
#include "layer/base/work_count.hpp"

namespace scoria::vulkan {
namespace {

WorkCount permits;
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

std::shared_ptr<const void> permitBackgroundWork() {
  permits.begin();
  const std::shared_ptr<const void> permit(&permits, [](const void*) { permits.end(); });
  return isStopped ? nullptr : permit;
}

void stopBackgroundWork() {
  isStopped = true;
  permits.awaitZero();
}

}  // namespace scoria::vulkan
