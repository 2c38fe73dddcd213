#pragma once

#include <volk.h>

#include <functional>
#include <memory>
#include <vector>

#include "layer/base/task.hpp"
#include "layer/vulkan/buffer.hpp"
#include "layer/vulkan/clock.hpp"
#include "layer/vulkan/descriptors.hpp"

namespace scoria::vulkan {

class Device;

/// A command buffer, and what the host must do once it has run. Batches are reused.
class Batch {
 public:
  /// What a batch holds on to until it retires.
  struct Baggage {
    std::vector<std::function<void()>> hostSteps;
    std::vector<std::shared_ptr<Buffer>> buffers;
  };

  /// A secondary batch is never submitted: it is ended, and other batches run it any number of times.
  explicit Batch(Device& device, VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  ~Batch();
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  /// Empties the batch and makes it ready for commands.
  void begin();
  void assign(Ticket ticket) { ticket_ = ticket; }
  /// Makes the batch's writes visible to the host, and submits it to signal its ticket.
  VkResult submit(VkQueue queue, VkSemaphore timeline);
  /// Once the device has finished: gives out the timestamps and runs the host steps.
  void complete(TimestampConverter& converter);

  Ticket ticket() const { return ticket_; }
  VkCommandBuffer commands() const { return commands_; }
  Baggage& baggage() { return baggage_; }
  TaskQueue& watchers() { return watchers_; }
  DescriptorSets& descriptorSets() { return descriptorSets_; }

  /// Binary semaphores, for the start and the end of the batch.
  void waitFor(VkSemaphore semaphore);
  void signal(VkSemaphore semaphore) { signal_ = semaphore; }

  void barrier(StageSet sources, StageSet destinations) const;
  bool hasTimestamps() const { return !timestamps_.empty(); }
  bool hasRoomForTimestamp() const { return timestamps_.size() < mostTimestamps; }
  /// Takes the time at which every earlier command has finished.
  void timestamp(std::shared_ptr<uint64_t> destination);

 private:
  static constexpr uint32_t mostTimestamps = 512;

  void resolveTimestamps(TimestampConverter& converter);

  Device& device_;
  const VkCommandBufferLevel level_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkQueryPool queries_ = VK_NULL_HANDLE;
  Ticket ticket_ = 0;
  uint64_t submitTime_ = 0;
  std::vector<std::shared_ptr<uint64_t>> timestamps_;
  Baggage baggage_;
  TaskQueue watchers_;
  DescriptorSets descriptorSets_{device_};
  std::vector<VkSemaphore> waits_;
  std::vector<VkPipelineStageFlags> waitStages_;  ///< At least as many, so that submitting allocates nothing.
  VkSemaphore signal_ = VK_NULL_HANDLE;
};

}  // namespace scoria::vulkan
