#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "layer/core/kernel.hpp"
#include "layer/core/range.hpp"
#include "layer/core/replay.hpp"

namespace scoria::core {

class CommandBuffer;

/// All that a launch is prepared from.
struct LaunchSettings {
  Ref<Kernel> arguments;  ///< A copy of the application's kernel, which nothing changes once it is recorded.
  Range range;
  std::optional<std::array<size_t, 3>> groupSize;

  bool isComplete() const;
};

/// The application's handle of a launch in a command buffer, which owns it.
class RecordedLaunch final : public ApiObject<cl_mutable_command_khr, ObjectKind::RecordedLaunch> {
 public:
  RecordedLaunch(CommandBuffer& owner, Kernel& kernel, std::vector<cl_properties> properties,
                 cl_bitfield updatable)
      : owner_(owner), kernel_(kernel), properties_(std::move(properties)), updatable_(updatable) {}

  CommandBuffer& owner() const { return owner_; }
  Kernel& kernel() const { return *kernel_; }
  Context* owningContext() override { return &kernel_->context(); }
  /// As given, with the terminator.
  std::span<const cl_properties> properties() const { return properties_; }
  /// The CL_MUTABLE_DISPATCH_* fields that an update may change.
  cl_bitfield updatable() const { return updatable_; }

 private:
  friend class CommandBuffer;

  CommandBuffer& owner_;
  const Ref<Kernel> kernel_;
  const std::vector<cl_properties> properties_;
  const cl_bitfield updatable_;
  size_t index_ = 0;
};

/// Commands that are checked and prepared once, and enqueued any number of times. They run in the order of
/// their recording, which meets every sync point; as in a queue, those that share no memory overlap. Safe
/// from any thread.
class CommandBuffer final : public ApiObject<cl_command_buffer_khr, ObjectKind::CommandBuffer> {
 public:
  enum class State : uint8_t { Recording, LacksArguments, Executable };
  struct Options {
    std::vector<cl_properties> properties;  ///< As given, with the terminator.
    bool isMutable = false;
    /// Whether the application has asserted something of the number of groups.
    bool needsGroupSizes = false;
  };
  using Update = std::pair<const RecordedLaunch*, LaunchSettings>;

  CommandBuffer(Queue& queue, Options options);

  Queue& queue() const { return *queue_; }
  Context* owningContext() override { return &queue_->context(); }
  const Options& options() const { return options_; }
  State state() const;
  /// Sync points count the commands from 1.
  size_t size() const;

  /// Records what `enqueue` adds to the queue that it is given, which is at most one command, and gives its
  /// sync point. If `enqueue` returns false, so that it has failed, that is 0.
  size_t record(const std::function<bool(Queue&)>& enqueue);
  /// The same for a launch. One that may be updated need not have its arguments yet.
  size_t record(RecordedLaunch& launch, const LaunchSettings& settings);
  void finalize();

  LaunchSettings settingsOf(const RecordedLaunch& launch) const;
  /// Changes all of the launches, each named once, or none. What has been enqueued stays as it was.
  void update(std::span<const Update> updates);

  /// The queue has the context and the device of the command buffer's own.
  void enqueue(Queue& queue, const Request& request);

 private:
  struct Entry {
    std::shared_ptr<const Step> step;  ///< Null for a barrier, and for a launch that lacks arguments.
    Ref<RecordedLaunch> launch;
    LaunchSettings settings;
    std::vector<Ref<Memory>> operands;  ///< What `settings` names, for the launch to be prepared again.
    /// Whether it has been updated lately, and so is kept out of the captured passes.
    bool changing = false;
  };

  std::shared_ptr<const Step> prepare(const LaunchSettings& settings);
  void requireRecording() const;
  std::shared_ptr<const Plan> nextPlan();

  const Ref<Queue> queue_;
  const Options options_;
  const Ref<Queue> preparer_;
  std::mutex runMutex_;  ///< Held while a plan runs.

  mutable std::mutex mutex_;              ///< Guards the rest.
  std::shared_ptr<const Step> prepared_;  ///< What `preparer_` has just been given.
  std::vector<Entry> entries_;
  bool finalized_ = false;
  size_t incomplete_ = 0;  ///< The launches that lack arguments.
  std::shared_ptr<const Plan> plan_ = std::make_shared<Plan>();
  bool planIsStale_ = true;
  uint64_t quietRuns_ = 0;  ///< Since the last update.
};

}  // namespace scoria::core
