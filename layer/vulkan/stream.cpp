#include "layer/vulkan/stream.hpp"

#include <chrono>
#include <utility>

#include "layer/base/log.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/result.hpp"
#include "layer/vulkan/thread.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::vulkan {
namespace {

// After the device has been idle, batches start short so that it has work soon. They then double, since every
// submission costs as much as a dozen launches.
constexpr uint32_t shortestBatch = 16;
constexpr uint32_t longestBatch = 512;
constexpr Ticket mostBatchesInFlight = 32;
/// Flushes that come this soon after a submission, for each batch that the device has to run, share the next.
constexpr uint64_t sharedSubmissionNanoseconds = 100'000;

// Waking from a sleep costs tens of microseconds. A device that is the CPU needs the core more.
constexpr uint64_t gpuSpinNanoseconds = 2'000'000;
constexpr uint64_t briefSpinNanoseconds = 50'000;
/// A sleep ends after this, so that the sleeper notices a loss or an exit.
constexpr uint64_t sleepNanoseconds = 100'000'000;

constexpr std::chrono::nanoseconds monitorPeriod = std::chrono::microseconds(400);
constexpr unsigned quietPeriodsBeforeSleep = 8;

}  // namespace

Stream::Stream(Device& device)
    : device_(device),
      converter_(device.physical().timestampBits, device.physical().properties.limits.timestampPeriod) {
  const VolkDeviceTable& vk = device.calls();
  vk.vkGetDeviceQueue(device.handle(), device.physical().queueFamily, 0, &queue_);
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  check(vk.vkCreateSemaphore(device.handle(), &info, nullptr, &timeline_), "vkCreateSemaphore");
}

Stream::~Stream() { device_.calls().vkDestroySemaphore(device_.handle(), timeline_, nullptr); }

void Stream::prepareNext() {
  if (next_) return;
  if (spare_.empty()) {
    for (auto* batches : {&inFlight_, &spare_}) batches->reserve(inFlight_.size() + 1);
    spare_.push_back(std::make_unique<Batch>(device_));
  }
  spare_.back()->begin();
  next_ = std::move(spare_.back());
  spare_.pop_back();
}

void Stream::open() {
  if (!monitor_.joinable() && !closed()) monitor_ = startThread("scoria-stream", [this] { monitor(); });
  prepareNext();
  open_ = std::move(next_);
  open_->assign(submitted_ + 1);
  last_.store(open_->ticket(), std::memory_order_release);

  if (hasRetired(submitted_)) {
    // A submission sees all that was complete before it.
    hazards_.settle();
    commandLimit_ = shortestBatch;
  } else if (commandCount_ >= commandLimit_) {
    commandLimit_ = std::min(2 * commandLimit_, longestBatch);
  }
  full_ = false;
  commandCount_ = 0;
  work_ = 0;
  boundPipeline_ = VK_NULL_HANDLE;
  if (std::exchange(monitorAsleep_, false)) wakeMonitor_.notify_all();
}

void Stream::submit() {
  flushIsOwed_ = false;
  if (!open_ || lost()) return;
  Batch& batch = *inFlight_.emplace_back(std::move(open_));
  if (const VkResult result = batch.submit(queue_, timeline_); result != VK_SUCCESS) {
    return lose(result, "submitting a batch");
  }
  submitted_.store(batch.ticket(), std::memory_order_release);
  lastSubmission_ = now();
  due_.store(inFlight_.size() > mostBatchesInFlight, std::memory_order_relaxed);
  try {
    // While the device is busy, rather than when the next command is waiting for it.
    prepareNext();
  } catch (const std::exception&) {
    // That command tries again, and reports the failure.
  }
}

void Stream::markFull() {
  full_ = true;
  due_.store(true, std::memory_order_relaxed);
}

void Stream::lose(VkResult result, const char* reason) {
  if (lost_.exchange(true)) return;
  for (const std::unique_ptr<Batch>& batch : inFlight_) dueWatchers_.takeAll(batch->watchers());
  if (open_) dueWatchers_.takeAll(open_->watchers());
  wakeMonitor_.notify_all();
  runLogged([&] {
    log(LogLevel::Error, "the device is lost: " + (result < 0 ? describeFailure(result, reason) : reason));
  });
}

void Stream::flush(Ticket ticket) {
  if (submitted_.load(std::memory_order_acquire) >= ticket) return;
  const Lock lock(mutex_);
  if (submitted_ < ticket) submit();
}

/// A submission costs the device as much as several small launches. If a host that is far ahead submitted
/// whenever a batch ended, short batches would breed short batches.
bool Stream::isFlushDue(Ticket finished) const {
  return now() - lastSubmission_ >=
         (submitted_ - std::min(finished, submitted_.load())) * sharedSubmissionNanoseconds;
}

void Stream::flushSoon(Ticket ticket) {
  const Ticket submitted = submitted_.load(std::memory_order_acquire);
  if (submitted >= ticket) return;
  // Asking the device can take as long as several launches, so a run of flushes asks once.
  const Ticket reached = hasRetired(submitted) || flushIsOwed_ ? retired_.load() : finished();
  const Lock lock(mutex_);
  if (submitted_ >= ticket) return;
  if (isFlushDue(reached) || !monitor_.joinable()) return submit();
  if (!flushIsOwed_.exchange(true)) wakeMonitor_.notify_all();
}

void Stream::poll(Ticket ticket) {
  if (hasRetired(ticket)) return;
  flush(ticket);
  retire(finished());
}

void Stream::catchUp() {
  Lock lock(mutex_);
  if (full_) submit();
  due_.store(false, std::memory_order_relaxed);
  const Ticket ticket = submitted_;
  lock.unlock();
  retire(finished());
  if (ticket > mostBatchesInFlight) tryWait(ticket - mostBatchesInFlight);
}

bool Stream::tryWait(Ticket ticket) {
  if (hasRetired(ticket)) return true;
  const TraceSpan span("wait", "wait for the device");
  flush(ticket);
  Ticket reached = spinUntil(ticket, device_.physical().isCpu() ? briefSpinNanoseconds : gpuSpinNanoseconds);
  while (reached < ticket && !lost()) reached = sleepUntil(ticket, sleepNanoseconds);
  retire(reached);
  return hasRetired(ticket);
}

void Stream::wait(Ticket ticket) { require(tryWait(ticket), CL_OUT_OF_RESOURCES, "the device is lost"); }

bool Stream::waitBriefly(Ticket ticket) {
  if (hasRetired(ticket)) return true;
  flush(ticket);
  retire(spinUntil(ticket, briefSpinNanoseconds));
  return hasRetired(ticket);
}

void Stream::awaitTimestamps() {
  Lock lock(mutex_);
  const Ticket ticket = open_ && open_->hasTimestamps() ? open_->ticket() : 0;
  lock.unlock();
  wait(ticket);
}

Ticket Stream::finished() {
  Ticket value = 0;
  VkResult result = persist(
      [&] { return device_.calls().vkGetSemaphoreCounterValue(device_.handle(), timeline_, &value); });
  // Some drivers release a lost device's waiters with the largest value.
  if (value == UINT64_MAX) result = VK_ERROR_DEVICE_LOST;
  if (result == VK_SUCCESS) return value;
  const Lock lock(mutex_);
  lose(result, "vkGetSemaphoreCounterValue");
  return 0;
}

Ticket Stream::spinUntil(Ticket ticket, uint64_t nanoseconds) {
  const bool sharesCores = device_.physical().isCpu();
  const uint64_t deadline = now() + nanoseconds;
  while (true) {
    const Ticket reached = finished();
    if (reached >= ticket || lost() || now() > deadline) return reached;
    if (sharesCores) std::this_thread::yield();
  }
}

Ticket Stream::sleepUntil(Ticket ticket, uint64_t nanoseconds) {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline_,
                                 .pValues = &ticket};
  const VkResult result =
      persist([&] { return device_.calls().vkWaitSemaphores(device_.handle(), &info, nanoseconds); });
  if (result >= VK_SUCCESS) return finished();
  const Lock lock(mutex_);
  lose(result, "vkWaitSemaphores");
  return 0;
}

void Stream::retire(Ticket finished) {
  bool isWatcherDue = false;
  while (!hasRetired(finished) && !lost()) isWatcherDue |= retireOldest(finished);
  if (isWatcherDue) callWatchers();
}

/// Unless another thread has got that far. Tells whether there are watchers to call.
bool Stream::retireOldest(Ticket finished) {
  // Dropped after the locks, since host steps may own anything.
  Batch::Baggage baggage;
  const Lock retiring(retireMutex_);
  Lock lock(mutex_);
  if (hasRetired(finished) || lost()) return false;
  Batch& batch = *inFlight_.front();
  lock.unlock();
  try {
    batch.complete(converter_);
    lock.lock();
  } catch (const std::exception& error) {
    lock.lock();
    lose(VK_SUCCESS, error.what());
  }
  if (!lost()) {
    std::swap(baggage, batch.baggage());
    dueWatchers_.takeAll(batch.watchers());
    spare_.push_back(std::move(inFlight_.front()));
    inFlight_.erase(inFlight_.begin());
    retired_.store(batch.ticket(), std::memory_order_release);
  }
  return !dueWatchers_.empty();
}

void Stream::watch(Ticket ticket, Task watcher) {
  Lock lock(mutex_);
  if (hasRetired(ticket) || lost()) {
    lock.unlock();
    return watcher();
  }
  if (!isWatched()) wakeMonitor_.notify_all();
  lastWatched_ = std::max(lastWatched_, ticket);
  (ticket > submitted_ ? open_ : inFlight_[ticket - retired_ - 1])->watchers().push(std::move(watcher));
}

void Stream::dispose(Task destroy) {
  if (!closed()) return watch(last(), std::move(destroy));
  const std::lock_guard lock(abandonedMutex_);
  abandoned_.push(std::move(destroy));
}

void Stream::callWatchers() {
  while (true) {
    Lock lock(mutex_);
    const Task watcher = dueWatchers_.pop();
    lock.unlock();
    if (!watcher) return;
    runLogged(watcher);
  }
}

/// The monitor's sleep, in which a flush that it owes does not wait for the end of a long kernel.
Ticket Stream::monitorUntil(Ticket ticket) {
  const Ticket reached = sleepUntil(ticket, monitorPeriod.count());
  if (reached >= ticket || lost()) return reached;
  Lock lock(mutex_);
  if (flushIsOwed_) submit();
  lock.unlock();
  return sleepUntil(ticket, sleepNanoseconds);
}

void Stream::monitor() {
  Lock lock(mutex_);
  const auto dismissed = [&] { return monitor_.get_id() != std::this_thread::get_id(); };
  unsigned quietPeriods = 0;
  while (!dismissed() && !lost()) {
    const Ticket oldest = retired_ + 1;
    const Ticket newest = last();
    // Watchers and flushes are in a hurry, unless the thread that retired the batch is about to see to them.
    if ((!isWatched() && !flushIsOwed_) || hasRetired(newest)) wakeMonitor_.wait_for(lock, monitorPeriod);

    quietPeriods = hasRetired(newest) && newest == last() ? quietPeriods + 1 : 0;
    if (quietPeriods > quietPeriodsBeforeSleep) {
      device_.bufferPool().trim();
      monitorAsleep_ = true;
      wakeMonitor_.wait(lock, [&] { return !monitorAsleep_ || dismissed(); });
      continue;
    }

    // What has been left alone for a whole period is the monitor's business, as is a flush owed by then.
    if (newest > submitted_ && (submitted_ <= retired_ + 1 || isFlushDue(retired_))) submit();
    if (!hasRetired(oldest) && oldest <= submitted_) {
      const uint64_t spin = isWatched() ? briefSpinNanoseconds : 0;
      lock.unlock();
      const Ticket reached = spinUntil(oldest, spin);
      retire(reached >= oldest ? reached : monitorUntil(oldest));
      lock.lock();
      if (hasRetired(submitted_)) submit();
    }
  }
  lock.unlock();
  if (lost()) callWatchers();
}

bool Stream::canLockSoon() {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (std::try_lock(retireMutex_, mutex_) == -1) {
      const std::scoped_lock lock(std::adopt_lock, retireMutex_, mutex_);
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

void Stream::rest() {
  // A signal handler that calls `exit` may have interrupted the holder of a lock.
  if (stuck_ || !canLockSoon()) {
    stuck_ = lost_ = true;
    return;
  }
  Lock lock(mutex_);
  std::thread monitor = std::move(monitor_);
  lock.unlock();
  wakeMonitor_.notify_all();
  if (monitor.get_id() == std::this_thread::get_id()) monitor.detach();
  if (monitor.joinable()) monitor.join();

  const Ticket ticket = last();
  flush(ticket);
  waitAtExit([&] {
    if (hasRetired(ticket) || lost()) return true;
    retire(sleepUntil(ticket, sleepNanoseconds));
    return false;
  });
}

void Stream::close() {
  closer_ = std::this_thread::get_id();
  closed_ = true;
  rest();
}

}  // namespace scoria::vulkan
