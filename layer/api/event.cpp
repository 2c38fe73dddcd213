#include "layer/api/guard.hpp"
#include "layer/api/info.hpp"
#include "layer/core/queue.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Event;
using core::UserEvent;

cl_event clCreateUserEvent(cl_context context, cl_int* code) {
  return guarded(code, [&] { return core::make<UserEvent>(checked<core::Context>(context)); });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  return guarded([&] {
    // A callback, or a thread that this wakes, may release the event.
    const core::Ref event = checked<UserEvent>(handle);
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "status must be CL_COMPLETE or negative");
    require(event->settle(status), CL_INVALID_OPERATION, "the event's status has been set already");
    --event->context().unsetUserEvents();
  });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  return guarded([&] {
    require(count != 0 && handles != nullptr, CL_INVALID_VALUE, "the list of events is empty");
    const core::WaitList events(handles, count);
    for (cl_event event : events) {
      require(&checked<Event>(event).context() == &core::eventOf(events.front()).context(),
              CL_INVALID_CONTEXT, "the events belong to different contexts");
    }
    // A callback may release an event as soon as it completes.
    const std::vector<core::Ref<Event>> held = core::holdAll(events);
    bool failed = false;
    for (const core::Ref<Event>& event : held) failed |= event->wait() < 0;
    require(!failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "a command that was waited for has failed");
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int status, Event::Callback callback, void* userData) {
  return guarded([&] {
    Event& event = checked<Event>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE,
            "a callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
    event.addCallback(status, callback, userData);
  });
}

cl_int clRetainEvent(cl_event handle) {
  return guarded([&] { checked<Event>(handle).retain(); });
}

cl_int clReleaseEvent(cl_event handle) {
  return guarded([&] { checked<Event>(handle).release(); });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    Event& event = checked<Event>(handle);
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_EVENT_COMMAND_QUEUE:
        return reply.value<cl_command_queue>(event.queue() ? event.queue()->handle() : nullptr);
      case CL_EVENT_CONTEXT: return reply.value<cl_context>(event.context().handle());
      case CL_EVENT_COMMAND_TYPE: return reply.value<cl_command_type>(event.type());
      case CL_EVENT_COMMAND_EXECUTION_STATUS: return reply.value<cl_int>(event.status());
      case CL_EVENT_REFERENCE_COUNT: return reply.value<cl_uint>(event.referenceCount());
      default: InfoReply::unknown();
    }
  });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t capacity, void* value,
                               size_t* size) {
  return guarded([&] {
    Event& event = checked<Event>(handle);
    const InfoReply reply(capacity, value, size);
    require(event.profile() != nullptr, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event is not of a queue with CL_QUEUE_PROFILING_ENABLE");
    require(event.status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
    const Event::Profile& profile = *event.profile();
    switch (name) {
      case CL_PROFILING_COMMAND_QUEUED: return reply.value<cl_ulong>(profile.queued);
      case CL_PROFILING_COMMAND_SUBMIT: return reply.value<cl_ulong>(profile.submitted);
      case CL_PROFILING_COMMAND_START: return reply.value<cl_ulong>(profile.execution.start);
      case CL_PROFILING_COMMAND_END:
      case CL_PROFILING_COMMAND_COMPLETE: return reply.value<cl_ulong>(profile.execution.end);
      default: InfoReply::unknown();
    }
  });
}
