#include "layer/core/event.hpp"

#include "layer/core/queue.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::core {
namespace {

std::shared_ptr<Event::Profile> profileFor(const Queue& queue) {
  if ((queue.properties() & CL_QUEUE_PROFILING_ENABLE) == 0) return nullptr;
  return std::make_shared<Event::Profile>(Event::Profile{.queued = vulkan::now()});
}

}  // namespace

Event::Event(Queue& queue, cl_command_type type)
    : context_(queue.context()), queue_(queue), type_(type), profile_(profileFor(queue)) {}

Event::Event(Context& context, cl_command_type type) : context_(context), type_(type) {}

Event::~Event() = default;

vulkan::Stream& Event::stream() const { return queue_->device().vulkan().stream(); }

bool Event::isOn(const Device* device) const { return queue_ && &queue_->device() == device; }

cl_int Event::knownStatus() const {
  const cl_int outcome = outcome_.load(std::memory_order_acquire);
  if (outcome == pending) return queue_ ? CL_QUEUED : CL_SUBMITTED;
  if (outcome < 0 || ticket_ == 0) return outcome;
  // In this order, since nothing retires after a loss.
  const bool lost = stream().lost();
  if (stream().hasRetired(ticket_)) return CL_COMPLETE;
  return lost ? CL_OUT_OF_RESOURCES : CL_SUBMITTED;
}

cl_int Event::status() const {
  if (queue_ && settled()) stream().poll(ticket_);
  return knownStatus();
}

cl_int Event::wait() const {
  if (!settled()) {
    const vulkan::TraceSpan span("wait", "wait for an event");
    outcome_.wait(pending, std::memory_order_acquire);
  }
  if (queue_) stream().tryWait(ticket_);
  return knownStatus();
}

void Event::addCallback(cl_int status, Callback callback, void* userData) {
  const auto call = [self = Ref(this), status, callback, userData] {
    const cl_int reached = self->knownStatus();
    callback(self->handle(), reached < 0 ? reached : status, userData);
  };
  if (knownStatus() <= status) return call();
  // A user event is settled by the application's own call, with no lock held.
  if (!queue_) return whenSettled(call);
  whenPreceding(status == CL_SUBMITTED ? &queue_->device() : nullptr, callbackWorker().reserve(call));
}

bool Event::precedesCommandsOn(const Device& device) const {
  return isOn(&device) ? settled() : knownStatus() <= CL_COMPLETE;
}

vulkan::Ticket Event::ticketOn(const Device& device) const { return isOn(&device) ? ticket_ : 0; }

void Event::whenPreceding(const Device* device, Task listener) {
  if (!queue_ || isOn(device)) return whenSettled(std::move(listener));
  whenSettled(
      [this, listener = std::move(listener)]() mutable { stream().watch(ticket_, std::move(listener)); });
}

void Event::whenSettled(Task listener) {
  {
    const std::lock_guard lock(mutex_);
    if (!settled()) return listeners_.push(std::move(listener));
  }
  listener();
}

bool Event::settle(cl_int outcome, vulkan::Ticket ticket) {
  TaskQueue listeners;
  {
    const std::lock_guard lock(mutex_);
    if (settled()) return false;
    ticket_ = ticket;
    outcome_ = outcome;
    listeners.takeAll(listeners_);
  }
  outcome_.notify_all();
  while (const Task listener = listeners.pop()) listener();
  return true;
}

std::vector<Ref<Event>> holdAll(WaitList events) {
  std::vector<Ref<Event>> held;
  held.reserve(events.size());
  for (cl_event event : events) held.emplace_back(eventOf(event));
  return held;
}

}  // namespace scoria::core
