#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "layer/vulkan/batch.hpp"

namespace scoria::vulkan {

/// All the commands of a device, in one order, cut into batches. A Recorder adds to the open batch. A batch
/// retires when the device has run it and the host has done its steps; whoever first notices does that.
///
/// A thread of the stream's own submits what is left open and retires what nobody waits for. It looks in now
/// and then while there is work, so that recording never has to wake it, and sleeps when there is none.
/// Submitting, retiring and watching allocate nothing, since nobody could be told of a failure.
class Stream {
 public:
  /// A stream lasts as long as the process, once a command has been recorded.
  explicit Stream(Device& device);
  ~Stream();

  bool hasRetired(Ticket ticket) const { return retired_.load(std::memory_order_acquire) >= ticket; }
  /// Once the device is lost, nothing more is recorded and nothing more retires.
  bool lost() const { return lost_.load(std::memory_order_acquire); }
  /// Whether the process is exiting, after which Vulkan objects are left alone.
  bool closed() const { return closed_.load(std::memory_order_acquire); }

  /// The ticket of the latest command.
  Ticket last() const { return last_.load(std::memory_order_acquire); }
  /// The ticket of the latest command that ends with a step on the host.
  Ticket lastHostStep() const { return lastHostStep_.load(std::memory_order_acquire); }
  /// What must retire before the host may access a resource.
  Ticket lastConflicting(const Resource& resource, Access access) const {
    return std::max(resource.lastUse().conflicting(access), hazards_.untrackedUse().conflicting(access));
  }

  /// Submits the batch with this ticket, if it is still open.
  void flush(Ticket ticket);
  /// The same, unless the device is busy with what it has just been given: the stream's thread then does it.
  void flushSoon(Ticket ticket);
  /// Flushes, and retires what has finished, without waiting.
  void poll(Ticket ticket);
  /// Waits for a ticket to retire. False if the device is lost first.
  bool tryWait(Ticket ticket);
  /// The same, but throws on a lost device.
  void wait(Ticket ticket);
  /// Waits for no longer than a few round trips to the device, and tells whether the ticket has retired.
  bool waitBriefly(Ticket ticket);
  /// To be called between commands: submits a batch that is long enough, and holds back a host that is far
  /// ahead.
  void pace() {
    if (due_.load(std::memory_order_relaxed)) catchUp();
  }
  /// Waits for the timestamps in the open batch, so that what the host does next is timed after them.
  void awaitTimestamps();

  /// Calls `watcher` when a ticket retires or the device is lost: at once, or on any thread, with locks held.
  void watch(Ticket ticket, Task watcher);

  /// Calls `destroy` once the commands so far have retired; but never, if the stream is closed.
  void dispose(Task destroy);

  /// For the process's exit: lets the work so far end, within a time limit, and stops the stream's thread.
  void rest();
  /// Rests, and from then on serves only the calling thread.
  void close();

 private:
  friend class Recorder;
  using Lock = std::unique_lock<std::mutex>;

  /// The unused end of a buffer from which commands take small pieces.
  struct ScratchBlock {
    std::shared_ptr<Buffer> buffer;
    uint64_t used = 0;
  };

  // These need `mutex_`.
  void prepareNext();
  void open();
  void markFull();
  void submit();
  bool isFlushDue(Ticket finished) const;
  /// `reason` names the call that gave the result, or is all there is to say if that is no error.
  void lose(VkResult result, const char* reason);
  bool isWatched() const { return lastWatched_ > retired_; }

  void catchUp();
  Ticket finished();
  Ticket sleepUntil(Ticket ticket, uint64_t nanoseconds);
  Ticket monitorUntil(Ticket ticket);
  Ticket spinUntil(Ticket ticket, uint64_t nanoseconds);
  void retire(Ticket finished);
  bool retireOldest(Ticket finished);
  void callWatchers();
  void monitor();
  bool canLockSoon();

  Device& device_;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkSemaphore timeline_ = VK_NULL_HANDLE;

  std::atomic<Ticket> last_ = 0;
  std::atomic<Ticket> lastHostStep_ = 0;
  std::atomic<Ticket> submitted_ = 0;
  std::atomic<Ticket> retired_ = 0;
  std::atomic<bool> due_ = false;          ///< Whether `pace` has something to do.
  std::atomic<bool> flushIsOwed_ = false;  ///< By the stream's thread.
  std::atomic<bool> lost_ = false;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> stuck_ = false;  ///< Whether the exit has given up on it.
  std::thread::id closer_;           ///< Set before `closed_`.

  std::mutex abandonedMutex_;
  TaskQueue abandoned_;  ///< Kept where a leak checker finds them.

  std::mutex retireMutex_;  ///< Taken before `mutex_`.
  TimestampConverter converter_;

  std::mutex mutex_;
  std::unique_ptr<Batch> next_;
  std::unique_ptr<Batch> open_;
  std::vector<std::unique_ptr<Batch>> inFlight_;  ///< With room for every batch, as has `spare_`.
  std::vector<std::unique_ptr<Batch>> spare_;
  Ticket lastWatched_ = 0;
  TaskQueue dueWatchers_;
  HazardTracker hazards_;
  VkPipeline boundPipeline_ = VK_NULL_HANDLE;
  uint32_t commandCount_ = 0;  ///< Of the open batch, as is `work_`.
  uint32_t commandLimit_ = 0;
  uint64_t work_ = 0;
  bool full_ = false;
  uint64_t lastSubmission_ = 0;
  ScratchBlock hostScratch_;
  ScratchBlock sharedScratch_;

  std::condition_variable wakeMonitor_;
  bool monitorAsleep_ = false;
  std::thread monitor_;
};

}  // namespace scoria::vulkan
