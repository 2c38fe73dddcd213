#pragma once

// A kernel may crash or hang a driver, so all OpenCL calls are made in child processes.

#include <cstdint>
#include <ctime>
#include <functional>

namespace scoria::fuzz {

/// The exit statuses of a child that ends by itself.
enum Status { Passed, WrongResult, Unusable, Refused };

/// Runs `work` in a child. Returns its status, or 128 plus the signal that ended it.
int isolated(const std::function<Status()>& work);

/// Seeds that a worker has yet to check. It outlives the worker.
struct Batch {
  uint32_t seed = 0;
  uint32_t end = 0;
  uint32_t wrongResults = 0;  ///< In all batches so far.
};

struct Soak {
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t jobs = 1;
  std::time_t deadline = 0;  ///< After which no batch is begun.
};

/// Shares the seeds among workers, each of which advances through its Batch and calls the function that it is
/// given to get the next, until that returns false. One that is Refused or killed has failed at its seed, and
/// is started again after it. Prints a summary, and returns whether all passed.
bool soak(const Soak& plan, const std::function<Status(Batch&, const std::function<bool()>& refill)>& worker);

}  // namespace scoria::fuzz
