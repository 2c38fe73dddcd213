#pragma once

#include "layer/vulkan/pipeline.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::vulkan {

/// The sole right to add commands to a stream. While holding one, call nothing that waits.
class Recorder {
 public:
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
  Ticket ticket() const { return batch().ticket(); }

  /// Records the barrier that a transfer of about `bytes` needs, if any, and gives the place to record it.
  VkCommandBuffer transfer(std::span<const Use> uses, uint64_t bytes);

  /// Records dispatches that do not depend on each other. They may end up in several batches.
  void dispatch(std::span<const Dispatch> dispatches, const Footprint& footprint);

  /// Host or Shared memory, aligned as a buffer is. Its uses need not be declared.
  Scratch scratch(uint64_t size, Placement placement);
  /// Scratch memory that the device will find `content` in.
  Scratch scratch(std::span<const std::byte> content, Placement placement);

  /// Has the host run `step` after the commands so far and before their batch retires. It must not wait.
  void hostStep(std::function<void()> step) { batch().baggage().hostSteps.push_back(std::move(step)); }

  /// Keeps later commands from starting before earlier ones have finished.
  void serialize();
  /// Takes the time at which the commands so far have finished.
  void timestamp(std::shared_ptr<uint64_t> destination);

  /// Has the open batch wait for a binary semaphore whose signal has been submitted. The batch must be
  /// submitted before that semaphore is signalled again.
  void waitFor(VkSemaphore semaphore) { batch().waitFor(semaphore); }
  /// Submits the commands so far, to signal a binary semaphore at their end, and gives their ticket.
  Ticket signal(VkSemaphore semaphore);

 private:
  Batch& batch() const { return *stream_.open_; }
  void ensureBatch();
  void nextBatch();
  void prepare(Stage stage, const Footprint& footprint);
  void account(uint32_t commands, uint64_t work);
  void record(const Dispatch& dispatch);

  Stream& stream_;
  const std::lock_guard<std::mutex> lock_;
};

}  // namespace scoria::vulkan
