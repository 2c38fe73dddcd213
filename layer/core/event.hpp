#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "layer/base/task.hpp"
#include "layer/core/context.hpp"
#include "layer/vulkan/clock.hpp"
#include "layer/vulkan/hazards.hpp"

namespace scoria::vulkan {
class Stream;
}

namespace scoria::core {

class Queue;

/// The state of a command. It starts out pending, and is then settled once: with a failure, or with the
/// ticket at which it completes on its device's timeline. Nobody has to update it after that.
class Event : public ApiObject<cl_event, ObjectKind::Event> {
 public:
  using Callback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

  struct Profile {
    uint64_t queued = 0;
    uint64_t submitted = 0;
    vulkan::Interval execution;
  };

  Event(Queue& queue, cl_command_type type);
  ~Event() override;

  Context& context() const { return *context_; }
  Context* owningContext() override { return context_.get(); }
  Queue* queue() const { return queue_.get(); }  ///< Null for a user event.
  cl_command_type type() const { return type_; }
  /// Null unless the command is profiled.
  const std::shared_ptr<Profile>& profile() const { return profile_; }

  /// CL_EVENT_COMMAND_EXECUTION_STATUS. Asking makes progress.
  cl_int status() const;
  /// Waits for the end, and gives CL_COMPLETE or a negative code.
  cl_int wait() const;
  void addCallback(cl_int status, Callback callback, void* userData);

  bool settled() const { return outcome_.load(std::memory_order_acquire) != pending; }
  bool failed() const { return knownStatus() < 0; }
  /// Whether a command recorded on `device` from now on comes after this one.
  bool precedesCommandsOn(const Device& device) const;
  /// The ticket that a command on `device` inherits by waiting for this settled event.
  vulkan::Ticket ticketOn(const Device& device) const;

  /// Calls `listener` as soon as `precedesCommandsOn(device)` holds; a null device stands for the host. The
  /// call may come from any thread, with locks held: it should only hand work on.
  void whenPreceding(const Device* device, Task listener);

  /// `outcome` is CL_SUCCESS or a negative code. False if it was settled already.
  bool settle(cl_int outcome, vulkan::Ticket ticket = 0);

 protected:
  /// An event of no queue.
  Event(Context& context, cl_command_type type);

 private:
  static constexpr cl_int pending = 1;

  void whenSettled(Task listener);
  cl_int knownStatus() const;
  bool isOn(const Device* device) const;
  vulkan::Stream& stream() const;

  const Ref<Context> context_;
  const Ref<Queue> queue_;
  const cl_command_type type_;
  const std::shared_ptr<Profile> profile_;
  std::atomic<cl_int> outcome_ = pending;
  vulkan::Ticket ticket_ = 0;
  std::mutex mutex_;
  TaskQueue listeners_;
};

class UserEvent final : public Event {
 public:
  explicit UserEvent(Context& context) : Event(context, CL_COMMAND_USER) { ++context.unsetUserEvents(); }

  static bool isValid(cl_event handle) {
    return Event::isValid(handle) && static_cast<Event*>(handle)->type() == CL_COMMAND_USER;
  }
};

/// Events of one context, whose handles have been checked.
using WaitList = std::span<const cl_event>;

inline Event& eventOf(cl_event handle) { return *static_cast<Event*>(handle); }

std::vector<Ref<Event>> holdAll(WaitList events);

}  // namespace scoria::core
