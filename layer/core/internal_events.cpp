#include "layer/core/internal_events.hpp"

#include <chrono>
#include <thread>

namespace scoria::core {

HostEvent::HostEvent(Context& context, bool awaitsApplication)
    : Event(context, CL_COMMAND_USER), awaitsApplication_(awaitsApplication) {
  if (awaitsApplication_) ++context.unsetUserEvents();
}

void HostEvent::finish(cl_int outcome) {
  if (settle(outcome) && awaitsApplication_) --context().unsetUserEvents();
}

Ref<Event> enqueueTracked(const Request& request, const std::function<void(const Request&)>& enqueue) {
  cl_event handle = nullptr;
  Request tracked = request;
  tracked.event = &handle;
  enqueue(tracked);
  Ref<Event> event = eventOf(handle);
  event->release();
  if (request.event) *request.event = event.share();
  return event;
}

bool awaitRecording(const Event& event) {
  using namespace std::chrono_literals;
  const auto limit = std::chrono::steady_clock::now() + 250ms;
  while (!event.settled()) {
    if (event.context().unsetUserEvents() > 0 && std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(50us);
  }
  return true;
}

}  // namespace scoria::core
