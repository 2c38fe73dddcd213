#pragma once

// How the commands of a command buffer reach the device, time after time.

#include <memory>
#include <unordered_map>
#include <vector>

#include "layer/core/queue.hpp"

namespace scoria::vulkan {
class Batch;
}

namespace scoria::core {

/// A command that has been checked and prepared. It owns what it refers to.
struct Step {
  /// From what a Queue::Sink is given.
  Step(const Request& request, const Launch& launch, Queue::Command command);

  Queue::Command command;
  std::vector<MemoryUse> memory;
  std::vector<BufferUse> buffers;
  vulkan::Access untracked;
  uint64_t work;    ///< Its work-groups, or their like in a transfer.
  bool singleUse;   ///< Whether it has a buffer for the host to read afterwards, and so serves only one run.
  bool capturable;  ///< Whether every run records the same Vulkan commands, and needs no more of the host.
};

/// Steps that run together. Several become one Vulkan command buffer when they first run.
class Pass {
 public:
  using Steps = std::vector<std::shared_ptr<const Step>>;

  /// Of several steps, each is capturable.
  explicit Pass(Steps steps);

  const Steps& steps() const { return steps_; }
  /// Only from a command that a Queue is running, and on one thread at a time.
  vulkan::Ticket run(Context& context, Device& device);

 private:
  vulkan::Footprint acquire(Context& context, Device& device);

  const Steps steps_;
  std::vector<MemoryUse> memory_;
  size_t specialCount_ = 0;  ///< The first of `memory_` are images or on loan, and are always tracked.
  std::vector<BufferUse> buffers_;
  vulkan::Access untracked_;
  uint64_t work_ = 0;
  std::vector<vulkan::Use> uses_;
  std::shared_ptr<vulkan::Batch> captured_;
};

using Plan = std::vector<std::shared_ptr<Pass>>;

/// Cuts steps into passes, taking over those of an earlier plan that come out the same.
class Planner {
 public:
  explicit Planner(const Plan& earlier);

  /// A step that is `alone` shares its pass with no other.
  void add(const std::shared_ptr<const Step>& step, bool alone);
  Plan finish();

 private:
  void endPass();

  std::unordered_map<const Step*, std::shared_ptr<Pass>> earlier_;  ///< By first step.
  Plan plan_;
  Pass::Steps steps_;
  uint64_t work_ = 0;
};

}  // namespace scoria::core
