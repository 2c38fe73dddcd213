#include "tests/fuzz/kernels/isolation.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <stdexcept>

namespace scoria::fuzz {
namespace {

/// The kernels that share a program, and so the cost of starting the compilers.
constexpr uint32_t batchSize = 16;

pid_t start(const std::function<Status()>& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot start a process");
  if (child > 0) return child;
  try {
    std::exit(work());
  } catch (const std::exception& error) {
    fmt::print(stderr, "fuzz-kernels: {}\n", error.what());
    std::exit(Unusable);
  }
}

int decode(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

/// Zeroed, and shared with children until the program ends.
template <class T>
T* shared(size_t count) {
  void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::runtime_error("cannot share memory");
  return static_cast<T*>(memory);
}

}  // namespace

int isolated(const std::function<Status()>& work) {
  int status = 0;
  waitpid(start(work), &status, 0);
  return decode(status);
}

bool soak(const Soak& plan, const std::function<Status(Batch&, const std::function<bool()>&)>& worker) {
  std::atomic<uint32_t>& taken = *shared<std::atomic<uint32_t>>(1);
  std::map<pid_t, Batch*> workers;
  const auto launch = [&](Batch& batch) {
    const auto refill = [&] {
      if (batch.seed < batch.end) return true;
      if (std::time(nullptr) >= plan.deadline) return false;
      const uint32_t offset = std::min(taken.fetch_add(batchSize), plan.count);
      batch.seed = plan.first + offset;
      batch.end = plan.first + std::min(offset + batchSize, plan.count);
      return batch.seed < batch.end;
    };
    workers[start([&] { return worker(batch, refill); })] = &batch;
  };
  Batch* batches = shared<Batch>(plan.jobs);
  for (uint32_t i = 0; i < plan.jobs; ++i) launch(batches[i]);

  uint32_t failures = 0;
  bool isComplete = true;
  while (!workers.empty()) {
    int status = 0;
    Batch& batch = *workers.extract(wait(&status)).mapped();
    status = decode(status);
    if (status != Passed)
      fmt::print(stderr, "seed {}: {}\n", batch.seed,
                 status > 128 ? strsignal(status - 128) : "the worker stopped");
    if (status == Passed) {
      failures += batch.wrongResults;
    } else if (status == Unusable || batch.seed == batch.end) {
      isComplete = false;
    } else {
      ++failures;
      ++batch.seed;
      launch(batch);
    }
  }
  if (!isComplete) throw std::runtime_error("a worker failed, though at no kernel");
  fmt::print("{} of {} kernels failed\n", failures, std::min(taken.load(), plan.count));
  return failures == 0;
}

}  // namespace scoria::fuzz
