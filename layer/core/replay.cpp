#include "layer/core/replay.hpp"

#include <algorithm>
#include <utility>

#include "layer/vulkan/lifetime.hpp"
#include "layer/vulkan/recorder.hpp"

namespace scoria::core {
namespace {

using vulkan::Recorder;

/// To track more buffers would cost the host more than the barrier that it might save costs the device.
constexpr size_t mostTrackedUses = 16;

/// Such an image is copied from and to its buffer when the content has changed.
bool mirrorsBuffer(const MemoryUse& use) {
  return use.memory->type() == CL_MEM_OBJECT_IMAGE2D && use.memory->root().type() == CL_MEM_OBJECT_BUFFER;
}

/// Leaves one use of each object, with all of the accesses to it.
template <class Use, class Object>
void mergeUses(std::vector<Use>& uses, Object* Use::* object) {
  std::ranges::sort(uses, {}, object);
  std::vector<Use> merged;
  for (const Use& use : uses) {
    if (merged.empty() || merged.back().*object != use.*object) merged.push_back(use);
    merged.back().access |= use.access;
  }
  uses = std::move(merged);
}

}  // namespace

Step::Step(const Request& request, const Launch& launch, Queue::Command command)
    : command(std::move(command)),
      memory(launch.memory.begin(), launch.memory.end()),
      buffers(launch.buffers.begin(), launch.buffers.end()),
      untracked(launch.untracked),
      work(request.bytes / Recorder::copiedBytesPerWork),
      singleUse(launch.onComplete != nullptr) {
  for (const vulkan::Dispatch& dispatch : launch.dispatches)
    work += uint64_t{dispatch.groups[0]} * dispatch.groups[1] * dispatch.groups[2];
  capturable = !(launch.dispatches.empty() && memory.empty()) && !singleUse &&
               std::ranges::none_of(memory, mirrorsBuffer);
}

Pass::Pass(Steps steps) : steps_(std::move(steps)) {
  if (steps_.size() == 1) return;
  for (const std::shared_ptr<const Step>& step : steps_) {
    memory_.insert(memory_.end(), step->memory.begin(), step->memory.end());
    buffers_.insert(buffers_.end(), step->buffers.begin(), step->buffers.end());
    untracked_ |= step->untracked;
    work_ += step->work;
  }
  mergeUses(memory_, &MemoryUse::memory);
  mergeUses(buffers_, &BufferUse::buffer);
  const auto isSpecial = [](const MemoryUse& use) {
    return use.memory->loan() || use.memory->root().type() != CL_MEM_OBJECT_BUFFER;
  };
  specialCount_ = std::ranges::partition(memory_, isSpecial).begin() - memory_.begin();
}

vulkan::Footprint Pass::acquire(Context& context, Device& device) {
  const bool tracksAll = memory_.size() + buffers_.size() <= specialCount_ + mostTrackedUses;
  // Otherwise, to acquire a plain buffer only tells which bytes it is.
  const bool acquiresAll = tracksAll || context.devices().size() > 1 || context.hasMirrors();
  uses_.clear();
  for (const MemoryUse& use : std::span(memory_).first(acquiresAll ? memory_.size() : specialCount_))
    uses_.push_back(use.memory->acquire(device, use.access));
  if (!tracksAll) return {std::span(uses_).first(specialCount_), {.reads = true, .writes = true}};
  for (const BufferUse& use : buffers_) uses_.push_back({use.buffer, use.access});
  return {uses_, untracked_};
}

vulkan::Ticket Pass::run(Context& context, Device& device) {
  if (steps_.size() == 1) return steps_.front()->command().ticket;
  const vulkan::Footprint footprint = acquire(context, device);
  vulkan::Stream& stream = device.vulkan().stream();
  if (!captured_) {
    std::unique_ptr<vulkan::Batch> batch = Recorder(stream).capture([&] {
      for (const std::shared_ptr<const Step>& step : steps_) step->command();
    });
    captured_ = vulkan::shareWithCommands(device.vulkan(), std::move(batch));
  }
  Recorder recorder(stream);
  recorder.replay(*captured_, footprint, work_);
  return recorder.ticket();
}

Planner::Planner(const Plan& earlier) {
  for (const std::shared_ptr<Pass>& pass : earlier) {
    if (pass->steps().size() > 1) earlier_.emplace(pass->steps().front().get(), pass);
  }
}

void Planner::add(const std::shared_ptr<const Step>& step, bool alone) {
  alone = alone || !step->capturable;
  // A batch can end only between passes.
  if (alone || work_ + step->work > Recorder::mostWork) endPass();
  steps_.push_back(step);
  work_ += step->work;
  if (alone) endPass();
}

void Planner::endPass() {
  if (steps_.empty()) return;
  const auto found = earlier_.find(steps_.front().get());
  const bool isSame = found != earlier_.end() && found->second->steps() == steps_;
  plan_.push_back(isSame ? found->second : std::make_shared<Pass>(steps_));
  steps_.clear();
  work_ = 0;
}

Plan Planner::finish() {
  endPass();
  return std::move(plan_);
}

}  // namespace scoria::core
