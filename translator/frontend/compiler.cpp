#include "translator/frontend/compiler.hpp"

#include <pthread.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <mutex>
#include <system_error>

#include "translator/frontend/channel.hpp"
#include "translator/frontend/helper.hpp"
#include "translator/frontend/limits.hpp"

namespace scoria::frontend {
namespace {

/// The idle helpers. Never destroyed, since other threads may build while the host exits.
class Pool {
 public:
  static Pool& instance() {
    static Pool& pool = *new Pool;
    return pool;
  }

  std::unique_ptr<Helper> take() {
    {
      const std::lock_guard lock(mutex_);
      while (!idle_.empty()) {
        std::unique_ptr<Helper> helper = std::move(idle_.back());
        idle_.pop_back();
        unused_ = std::min(unused_, idle_.size());
        if (!helper->hasHungUp()) return helper;
      }
    }
    return std::make_unique<Helper>();
  }

  void giveBack(std::unique_ptr<Helper> helper) {
    const std::lock_guard lock(mutex_);
    if (idle_.size() < mostIdle) idle_.push_back(std::move(helper));
  }

  bool dismissUnused() {
    const std::lock_guard lock(mutex_);
    idle_.erase(idle_.begin(), idle_.begin() + static_cast<ptrdiff_t>(unused_));
    unused_ = idle_.size();
    return !idle_.empty();
  }

 private:
  static constexpr size_t mostIdle = 8;

  /// The child of a fork starts helpers of its own.
  Pool() {
    pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                   [] {
                     instance().idle_.clear();
                     instance().unused_ = 0;
                     instance().mutex_.unlock();
                   });
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Helper>> idle_;
  size_t unused_ = 0;  ///< How many of the first have not been taken since `dismissUnused`.
};

Result failure(const std::string& cause) { return {.log = "error: " + cause + "\n"}; }

Result run(const Request& request, unsigned mostSeconds) {
  if (request.source.size() > maxSourceBytes)
    return failure("the size of the source exceeds the limit of " + std::to_string(maxSourceBytes) +
                   " bytes");
  std::error_code removed;
  const std::string directory = std::filesystem::current_path(removed);
  std::unique_ptr<Helper> helper = Pool::instance().take();
  std::optional<Result> result;
  helper->limitStalls(mostSeconds);
  if (sendJob(helper->socket(), request, directory) && helper->answersWithin(mostSeconds))
    result = receiveResult(helper->socket());
  if (!result && !helper->hasHungUp())
    return failure("the compiler, scoria-clc, did not finish within " + std::to_string(mostSeconds) + " s");
  if (!result) return failure("the compiler, scoria-clc, " + helper->awaitEnd() + " during this build");
  // One that did not finish is about to leave.
  if (result->ok || result->repeatable) Pool::instance().giveBack(std::move(helper));
  return std::move(*result);
}

}  // namespace

Result compile(const Request& request, unsigned mostSeconds) {
  try {
    return run(request, mostSeconds);
  } catch (const std::system_error& error) {
    return failure(error.what());
  }
}

std::string compilerStamp() {
  struct stat file = {};
  stat(Helper::path().c_str(), &file);
  return std::to_string(file.st_size) + " " + std::to_string(file.st_mtim.tv_sec) + " " +
         std::to_string(file.st_mtim.tv_nsec);
}

void warmUp() {
  try {
    Pool::instance().giveBack(Pool::instance().take());
  } catch (const std::system_error&) {
    // The first build meets the same failure, and has a log to put it in.
  }
}

bool dismissUnused() { return Pool::instance().dismissUnused(); }

}  // namespace scoria::frontend
