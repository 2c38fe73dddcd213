#include "layer/vulkan/lanes.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "layer/vulkan/clock.hpp"
#include "layer/vulkan/thread.hpp"

namespace scoria::vulkan {
namespace {

/// This many copying threads keep a PCIe 5 link full.
constexpr unsigned mostLanes = 12;
/// Jobs come in runs, one for each chunk of a transfer, and waking a thread takes about as long as a job.
constexpr uint64_t lingerNanoseconds = 200'000;

struct Job {
  const uint64_t count;
  const std::function<void(uint64_t)>& task;
  std::atomic<uint64_t> next = 0;

  void work() {
    for (uint64_t index = next++; index < count; index = next++) task(index);
  }
};

/// Helper threads, for one job at a time.
class Crew {
 public:
  void run(Job& job) {
    const std::unique_lock lock(busy_, std::try_to_lock);
    if (!lock) return job.work();
    const auto wanted = static_cast<int>(std::min(job.count, lanes_)) - 1;
    runLogged([&] {
      for (; threads_ < wanted; ++threads_) startThread("scoria-copy", [this] { help(); }).detach();
    });
    const int helpers = std::min(wanted, threads_);
    job_ = &job;
    finished_ = 0;
    vacancies_ = helpers;
    vacancies_.notify_all();
    job.work();
    const int hired = helpers - vacancies_.exchange(0);
    while (finished_ != hired) std::this_thread::yield();
  }

 private:
  [[noreturn]] void help() {
    for (uint64_t awakeUntil = 0;;) {
      if (int open = vacancies_; open != 0) {
        if (!vacancies_.compare_exchange_weak(open, open - 1)) continue;
        job_->work();
        ++finished_;
      } else if (now() < awakeUntil) {
        std::this_thread::yield();
        continue;
      } else {
        vacancies_.wait(0);
      }
      awakeUntil = now() + lingerNanoseconds;
    }
  }

  const uint64_t lanes_ = std::clamp(std::thread::hardware_concurrency(), 1U, mostLanes);
  std::mutex busy_;
  int threads_ = 0;
  Job* job_ = nullptr;  ///< Published by `vacancies_`.
  std::atomic<int> vacancies_ = 0;
  std::atomic<int> finished_ = 0;
};

}  // namespace

void runOnLanes(uint64_t count, const std::function<void(uint64_t)>& task) {
  static Crew* const crew = new Crew;
  Job job{count, task};
  if (count != 0) crew->run(job);
}

}  // namespace scoria::vulkan
