#include "tests/graphs/strict_device.hpp"

#include <chrono>
#include <deque>
#include <mutex>
#include <random>
#include <thread>

#include "tests/graphs/incoherent_memory.hpp"
#include "tests/graphs/recording.hpp"

namespace scoria::test::strict {
namespace {

struct Submission {
  std::vector<Step> steps;
  VkSemaphore timeline;
  uint64_t value;
};

/// The device's one queue, whose submissions each signal the next value of one timeline.
class Queue {
 public:
  void open(VkDevice device, uint32_t family, VkQueue queue) {
    queue_ = queue;
    const VkCommandPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = family};
    NEXT(vkCreateCommandPool)(device, &poolInfo, nullptr, &pool_);
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .commandBufferCount = 1};
    NEXT(vkAllocateCommandBuffers)(device, &info, &commands_);
    // The loader gives its table only to the objects that pass through it.
    *reinterpret_cast<void**>(commands_) = *reinterpret_cast<void**>(device);
  }

  void hold(const VkSubmitInfo& info) {
    const auto* values = static_cast<const VkTimelineSemaphoreSubmitInfo*>(info.pNext);
    Submission submission{{}, *info.pSignalSemaphores, *values->pSignalSemaphoreValues};
    for (uint32_t i = 0; i < info.commandBufferCount; ++i) {
      for (Step& step : stepsOf(info.pCommandBuffers[i])) submission.steps.push_back(std::move(step));
    }
    const std::lock_guard lock(mutex_);
    held_.push_back(std::move(submission));
  }

  /// Runs the submissions up to one value, or by chance all of them, as one.
  void run(VkDevice device, uint64_t awaited) {
    const std::lock_guard lock(mutex_);
    if (held_.empty() || held_.front().value > awaited) return;
    if (random_() % 2 == 0) awaited = UINT64_MAX;
    Submission all{};
    for (; !held_.empty() && held_.front().value <= awaited; held_.pop_front()) {
      for (Step& step : held_.front().steps) all.steps.push_back(std::move(step));
      all.timeline = held_.front().timeline;
      all.value = held_.front().value;
    }
    NEXT(vkResetCommandPool)(device, pool_, 0);
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    NEXT(vkBeginCommandBuffer)(commands_, &begin);
    record(all.steps);
    NEXT(vkEndCommandBuffer)(commands_);
    const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .signalSemaphoreValueCount = 1,
                                               .pSignalSemaphoreValues = &all.value};
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = &values,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &all.timeline};
    NEXT(vkQueueSubmit)(queue_, 1, &info, VK_NULL_HANDLE);
    NEXT(vkQueueWaitIdle)(queue_);
  }

  Counts counts() {
    const std::lock_guard lock(mutex_);
    return counts_;
  }

  Options options;

 private:
  /// Whether to ignore a barrier. Only those between kernels and transfers are the driver's choice.
  bool drops(const Step& barrier) {
    constexpr ContraryOrder::Stages work = 1 << ContraryOrder::Compute | 1 << ContraryOrder::Transfer;
    if ((barrier.sources & work).none() || (barrier.destinations & work).none()) return false;
    ++counts_.barriers;
    if (options.dropOneIn == 0 || random_() % options.dropOneIn != 0) return false;
    ++counts_.dropped;
    return true;
  }

  void record(const std::vector<Step>& steps) {
    ContraryOrder contrary;
    std::vector<const Step*> commands;
    for (const Step& step : steps) {
      if (step.record) {
        contrary.addCommand(step.stage);
        commands.push_back(&step);
      } else if (!drops(step)) {
        contrary.addBarrier(step.sources, step.destinations);
      }
    }
    const std::vector<size_t> order = contrary.order();
    const VkMemoryBarrier everything{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    for (const size_t index : order) {
      commands[index]->record(commands_);
      NEXT(vkCmdPipelineBarrier)(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                 &everything, 0, nullptr, 0, nullptr);
    }
    counts_.commands += order.size();
    size_t earliestLater = SIZE_MAX;
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
      counts_.overtakers += *index > earliestLater;
      earliestLater = std::min(earliestLater, *index);
    }
  }

  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::mutex mutex_;
  std::deque<Submission> held_;
  std::minstd_rand random_;
  Counts counts_;
};

Queue& queue = *new Queue;

VkResult waitForSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  // Meanwhile the threads that do not wait get ahead.
  std::this_thread::sleep_for(std::chrono::microseconds(500));
  queue.run(device, *info->pValues);
  return NEXT(vkWaitSemaphores)(device, info, timeout);
}

}  // namespace

void enable(const Options& options) {
  queue.options = options;
  layer::enable();
}

Counts counts() { return queue.counts(); }

}  // namespace scoria::test::strict

PFN_vkVoidFunction scoria::test::layer::hookFor(std::string_view name) {
  using strict::queue;
  static const Hooks& hooks = *new Hooks{HOOK(vkGetDeviceQueue,
                                              [](auto device, auto family, auto index, auto handle) {
                                                NEXT(vkGetDeviceQueue)(device, family, index, handle);
                                                queue.open(device, family, *handle);
                                              }),
                                         HOOK(vkQueueSubmit,
                                              [](auto, auto count, auto infos, auto) {
                                                for (uint32_t i = 0; i < count; ++i) queue.hold(infos[i]);
                                                return VK_SUCCESS;
                                              }),
                                         HOOK(vkWaitSemaphores, strict::waitForSemaphores)};
  if (hooks.contains(name)) return hooks.at(name);
  const Hooks& memory = strict::incoherentMemoryHooks();
  return queue.options.incoherent && memory.contains(name) ? memory.at(name) : strict::recordingHook(name);
}
