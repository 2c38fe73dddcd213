#pragma once

#include "layer/vulkan/pipeline.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::vulkan {

/// The sole right to add commands to a stream. While holding one, call nothing that waits.
class Recorder {
 public:
  /// A batch is submitted once it has about this many work-groups, or their like in transfers. That keeps it
  /// short of a desktop driver's time limit, and bounds the staging memory that it holds.
  static constexpr uint64_t mostWork = 1 << 18;
  static constexpr uint64_t copiedBytesPerWork = 1024;

  /// A piece of mapped memory that stays reserved until the batch has retired.
  struct Scratch {
    Buffer& buffer;
    uint64_t offset;

    std::byte* bytes() const { return buffer.hostBytes() + offset; }
  };

  /// Throws if the device is lost.
  explicit Recorder(Stream& stream);

  Device& device() const { return stream_.device_; }

  /// When what has been recorded so far will be complete.
  Ticket ticket() const { return stream_.open_->ticket(); }

  /// Records the barrier that a transfer of about `bytes` needs, if any, and gives the place to record it.
  VkCommandBuffer transfer(std::span<const Use> uses, uint64_t bytes);

  /// Records dispatches that do not depend on each other. They may end up in several batches.
  void dispatch(std::span<const Dispatch> dispatches, const Footprint& footprint);

  /// Host or Shared memory, aligned as a buffer is. Its uses need not be declared.
  Scratch scratch(uint64_t size, Placement placement);
  /// Scratch memory that the device will find `content` in.
  Scratch scratch(std::span<const std::byte> content, Placement placement);

  /// Has the host run `step` after the commands so far and before their batch retires. It must not wait.
  void hostStep(std::function<void()> step) {
    batch().baggage().hostSteps.push_back(std::move(step));
    stream_.lastHostStep_.store(ticket(), std::memory_order_release);
  }

  /// Keeps later commands from starting before earlier ones have finished.
  void serialize();
  /// Takes the time at which the commands so far have finished.
  void timestamp(std::shared_ptr<uint64_t> destination);

  /// Has the open batch wait for a binary semaphore whose signal has been submitted. The batch must be
  /// submitted before that semaphore is signalled again.
  void waitFor(VkSemaphore semaphore) { batch().waitFor(semaphore); }
  /// Submits the commands so far, to signal a binary semaphore at their end, and gives their ticket.
  Ticket signal(VkSemaphore semaphore);

  /// Calls `record`, whose own Recorders add to a new secondary batch instead of the stream, with the
  /// barriers that their commands need among themselves. They may dispatch, transfer and take scratch memory.
  std::unique_ptr<Batch> capture(const std::function<void()>& record);
  /// Runs a captured batch, which must last until the ticket retires. `work` counts work-groups.
  void replay(const Batch& captured, const Footprint& footprint, uint64_t work);

 private:
  Batch& batch() const { return captured_ ? *captured_ : *stream_.open_; }
  void forgetBindings();
  void ensureBatch();
  void nextBatch();
  void prepare(Stage stage, const Footprint& footprint);
  void account(uint32_t commands, uint64_t work);
  void record(const Dispatch& dispatch);

  Stream& stream_;
  Batch* const captured_;  ///< Null except within `capture`, which holds the lock.
  std::unique_lock<std::mutex> lock_;
};

}  // namespace scoria::vulkan
