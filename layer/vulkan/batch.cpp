#include "layer/vulkan/batch.hpp"

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/pipeline_factory.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

struct Scope {
  VkPipelineStageFlags stages;
  VkAccessFlags reads;
  VkAccessFlags writes;
};

constexpr Scope compute{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
                        VK_ACCESS_SHADER_WRITE_BIT};
constexpr Scope transfer{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                         VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr Scope both{compute.stages | transfer.stages, compute.reads | transfer.reads,
                     compute.writes | transfer.writes};
constexpr Scope host{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT, VK_ACCESS_HOST_WRITE_BIT};

const Scope& scopeOf(StageSet stages) {
  if (stages == stageBit(Stage::Compute)) return compute;
  return stages == stageBit(Stage::Transfer) ? transfer : both;
}

void recordBarrier(const VolkDeviceTable& vk, VkCommandBuffer commands, const Scope& from, const Scope& to) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = from.writes,
                                .dstAccessMask = to.reads | to.writes};
  vk.vkCmdPipelineBarrier(commands, from.stages, to.stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

Batch::Batch(Device& device, VkCommandBufferLevel level) : device_(device), level_(level) {
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                     .queueFamilyIndex = device.physical().queueFamily};
  check(device.calls().vkCreateCommandPool(device.handle(), &info, nullptr, &pool_), "vkCreateCommandPool");
}

Batch::~Batch() {
  device_.calls().vkDestroyQueryPool(device_.handle(), queries_, nullptr);
  device_.calls().vkDestroyCommandPool(device_.handle(), pool_, nullptr);
}

void Batch::begin() {
  const VolkDeviceTable& vk = device_.calls();
  if (commands_) {
    check(vk.vkResetCommandPool(device_.handle(), pool_, 0), "vkResetCommandPool");
    descriptorSets_.reset();
    waits_.clear();
    signal_ = VK_NULL_HANDLE;
  } else {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .level = level_,
                                           .commandBufferCount = 1};
    check(vk.vkAllocateCommandBuffers(device_.handle(), &info, &commands_), "vkAllocateCommandBuffers");
  }
  const VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  if (level_ == VK_COMMAND_BUFFER_LEVEL_SECONDARY) {
    info.flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    info.pInheritanceInfo = &nothing;
  }
  check(vk.vkBeginCommandBuffer(commands_, &info), "vkBeginCommandBuffer");
}

VkResult Batch::submit(VkQueue queue, VkSemaphore timeline) {
  const VolkDeviceTable& vk = device_.calls();
  recordBarrier(vk, commands_, both, host);
  if (const VkResult result = vk.vkEndCommandBuffer(commands_); result != VK_SUCCESS) return result;
  if (hasTimestamps()) submitTime_ = now();
  const VkSemaphore signals[] = {timeline, signal_};
  const uint64_t values[] = {ticket_, 0};
  const uint32_t signalCount = signal_ ? 2 : 1;
  const VkTimelineSemaphoreSubmitInfo timelineValues{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = signalCount,
      .pSignalSemaphoreValues = values};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &timelineValues,
                          .waitSemaphoreCount = static_cast<uint32_t>(waits_.size()),
                          .pWaitSemaphores = waits_.data(),
                          .pWaitDstStageMask = waitStages_.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_,
                          .signalSemaphoreCount = signalCount,
                          .pSignalSemaphores = signals};
  const std::unique_lock submitting = device_.pipelineFactory().submitting();
  return persist([&] { return vk.vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE); });
}

void Batch::complete(TimestampConverter& converter) {
  if (hasTimestamps()) resolveTimestamps(converter);
  for (const std::function<void()>& step : baggage_.hostSteps) step();
}

void Batch::waitFor(VkSemaphore semaphore) {
  waitStages_.resize(waits_.size() + 1, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  waits_.push_back(semaphore);
}

void Batch::barrier(StageSet sources, StageSet destinations) const {
  recordBarrier(device_.calls(), commands_, scopeOf(sources), scopeOf(destinations));
}

void Batch::timestamp(std::shared_ptr<uint64_t> destination) {
  const VolkDeviceTable& vk = device_.calls();
  if (!queries_ && device_.physical().timestampBits != 0) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = mostTimestamps};
    check(nullOnFailure(vk.vkCreateQueryPool(device_.handle(), &info, nullptr, &queries_), queries_),
          "vkCreateQueryPool");
    vk.vkResetQueryPool(device_.handle(), queries_, 0, mostTimestamps);
  }
  timestamps_.push_back(std::move(destination));
  if (queries_) {
    vk.vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_, timestamps_.size() - 1);
  }
}

void Batch::resolveTimestamps(TimestampConverter& converter) {
  const VolkDeviceTable& vk = device_.calls();
  uint64_t storage[mostTimestamps];
  const std::span times(storage, timestamps_.size());
  const uint64_t endTime = now();
  if (queries_) {
    const auto fetch = [&] {
      return vk.vkGetQueryPoolResults(device_.handle(), queries_, 0, times.size(), times.size_bytes(),
                                      storage, sizeof(uint64_t),
                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    };
    check(persist(fetch), "vkGetQueryPoolResults");
    vk.vkResetQueryPool(device_.handle(), queries_, 0, times.size());
    converter.convert(times, submitTime_, endTime);
  } else {
    // A queue without timestamps: the batch's time is shared out evenly.
    for (size_t i = 0; i < times.size(); ++i) {
      times[i] = submitTime_ + (endTime - submitTime_) * i / std::max<size_t>(times.size() - 1, 1);
    }
  }
  for (size_t i = 0; i < times.size(); ++i) *timestamps_[i] = times[i];
  timestamps_.clear();
}

}  // namespace scoria::vulkan
