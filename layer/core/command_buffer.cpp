#include "layer/core/command_buffer.hpp"

#include <algorithm>
#include <utility>

#include "layer/core/image.hpp"
#include "layer/core/launch.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::core {
namespace {

/// After this many runs with no update, the launches that were updated are captured with the others again.
constexpr uint64_t runsToSettle = 8;

std::vector<Ref<Memory>> operandsOf(const LaunchSettings& settings) {
  std::vector<Ref<Memory>> operands;
  for (const Kernel::Binding& binding : settings.arguments->bindings()) {
    if (binding.lifetime.expired()) continue;
    if (binding.buffer) operands.emplace_back(binding.buffer);
    if (binding.image) operands.emplace_back(binding.image);
  }
  return operands;
}

}  // namespace

bool LaunchSettings::isComplete() const {
  return std::ranges::all_of(arguments->bindings(), &Kernel::Binding::isSet);
}

CommandBuffer::CommandBuffer(Queue& queue, Options options)
    : queue_(queue),
      options_(std::move(options)),
      preparer_(make<Queue>(queue.context(), queue.device(),
                            [this](const Request& request, const Launch& launch, Queue::Command command) {
                              prepared_ = std::make_shared<Step>(request, launch, std::move(command));
                            })) {}

CommandBuffer::State CommandBuffer::state() const {
  const std::lock_guard lock(mutex_);
  if (!finalized_) return State::Recording;
  return incomplete_ == 0 ? State::Executable : State::LacksArguments;
}

size_t CommandBuffer::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

void CommandBuffer::requireRecording() const {
  require(!finalized_, CL_INVALID_OPERATION, "the command buffer has been finalized");
}

std::shared_ptr<const Step> CommandBuffer::prepare(const LaunchSettings& settings) {
  launchKernel(*preparer_, {.type = CL_COMMAND_NDRANGE_KERNEL}, *settings.arguments, settings.range,
               settings.groupSize ? settings.groupSize->data() : nullptr);
  return std::exchange(prepared_, nullptr);
}

size_t CommandBuffer::record(const std::function<bool(Queue&)>& enqueue) {
  const std::lock_guard lock(mutex_);
  requireRecording();
  if (!enqueue(*preparer_)) return 0;
  entries_.push_back({std::exchange(prepared_, nullptr)});
  return entries_.size();
}

size_t CommandBuffer::record(RecordedLaunch& launch, const LaunchSettings& settings) {
  const std::lock_guard lock(mutex_);
  requireRecording();
  const bool postponed = options_.isMutable &&
                         (launch.updatable() & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR) != 0 &&
                         !settings.isComplete();
  launch.index_ = entries_.size();
  entries_.push_back({postponed ? nullptr : prepare(settings), launch, settings, operandsOf(settings)});
  incomplete_ += postponed ? 1 : 0;
  return entries_.size();
}

void CommandBuffer::finalize() {
  const std::lock_guard lock(mutex_);
  requireRecording();
  finalized_ = true;
}

LaunchSettings CommandBuffer::settingsOf(const RecordedLaunch& launch) const {
  const std::lock_guard lock(mutex_);
  return entries_[launch.index_].settings;
}

void CommandBuffer::update(std::span<const Update> updates) {
  // Ends up with the former entries, and outlasts the lock, since they may run destructor callbacks.
  std::vector<Entry> renewed;
  const std::lock_guard lock(mutex_);
  for (const auto& [launch, settings] : updates) {
    const Entry& entry = entries_[launch->index_];
    // To give a launch its first arguments is no sign that it will change again.
    renewed.push_back({settings.isComplete() ? prepare(settings) : nullptr, entry.launch, settings,
                       operandsOf(settings), entry.step != nullptr});
  }
  for (Entry& changed : renewed) {
    Entry& entry = entries_[changed.launch->index_];
    if (!entry.step && changed.step) --incomplete_;
    std::swap(entry, changed);
    planIsStale_ = true;
    quietRuns_ = 0;
  }
}

std::shared_ptr<const Plan> CommandBuffer::nextPlan() {
  std::shared_ptr<const Plan> former;  // Outlasts the lock, since it may run destructor callbacks.
  const std::lock_guard lock(mutex_);
  require(finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  require(incomplete_ == 0, CL_INVALID_OPERATION, "a launch in the command buffer lacks arguments");
  const bool settles = ++quietRuns_ == runsToSettle;
  if (!planIsStale_ && !settles) return plan_;

  Planner planner(*plan_);
  bool singleUse = false;
  for (Entry& entry : entries_) {
    if (!entry.step) continue;
    if (entry.step->singleUse) entry.step = prepare(entry.settings);
    singleUse |= entry.step->singleUse;
    entry.changing &= !settles;
    planner.add(entry.step, entry.changing);
  }
  former = std::exchange(plan_, std::make_shared<Plan>(planner.finish()));
  planIsStale_ = singleUse;
  return plan_;
}

void CommandBuffer::enqueue(Queue& queue, const Request& request) {
  queue.enqueue(request, [self = Ref(this), plan = nextPlan()] {
    Device& device = self->queue().device();
    const std::lock_guard lock(self->runMutex_);
    Queue::Recorded recorded;
    for (const std::shared_ptr<Pass>& pass : *plan) {
      device.vulkan().stream().pace();
      recorded.ticket = std::max(recorded.ticket, pass->run(self->queue().context(), device));
    }
    return recorded;
  });
}

}  // namespace scoria::core
