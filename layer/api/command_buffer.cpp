#include "layer/api/command_buffer.hpp"

#include "layer/api/info.hpp"
#include "layer/api/properties.hpp"
#include "layer/api/recent_names.hpp"
#include "layer/api/request.hpp"

using namespace scoria;
using namespace scoria::api;
using core::CommandBuffer;
using core::Queue;

namespace {

cl_command_buffer_state_khr stateOf(const CommandBuffer& buffer) {
  switch (buffer.state()) {
    case CommandBuffer::State::Recording: return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    case CommandBuffer::State::LacksArguments: return CL_COMMAND_BUFFER_STATE_FINALIZED_KHR;
    default: return CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
  }
}

}  // namespace

bool api::checkedAssertion(cl_mutable_dispatch_asserts_khr assertions) {
  require(assertions <= CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, CL_INVALID_VALUE,
          "the assertions have an unknown bit");
  return assertions != 0;
}

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint count, const cl_command_queue* queues,
                                               const cl_command_buffer_properties_khr* properties,
                                               cl_int* code) {
  return guarded(code, [&] {
    require(count == 1 && queues != nullptr, CL_INVALID_VALUE, "a command buffer takes exactly one queue");
    Queue& queue = checked<Queue>(*queues);
    const PropertyList list(properties, CL_INVALID_VALUE,
                            {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR});
    const cl_command_buffer_flags_khr flags = list.value(CL_COMMAND_BUFFER_FLAGS_KHR).value_or(0);
    constexpr cl_command_buffer_flags_khr known =
        CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR;
    require((flags & ~known) == 0, CL_INVALID_VALUE, "the command buffer's flags have an unknown bit");
    const bool asserts =
        checkedAssertion(list.value(CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR).value_or(0));
    return core::make<CommandBuffer>(
        queue, CommandBuffer::Options{list.copy(), (flags & CL_COMMAND_BUFFER_MUTABLE_KHR) != 0, asserts});
  });
}

cl_int clRetainCommandBufferKHR(cl_command_buffer_khr handle) {
  return guarded([&] { checked<CommandBuffer>(handle).retain(); });
}

cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr handle) {
  return guarded([&] { checked<CommandBuffer>(handle).release(); });
}

cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr handle) {
  return guarded([&] { checked<CommandBuffer>(handle).finalize(); });
}

cl_int clEnqueueCommandBufferKHR(cl_uint count, cl_command_queue* queues, cl_command_buffer_khr handle,
                                 cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    CommandBuffer& buffer = checked<CommandBuffer>(handle);
    require(count == (queues ? 1 : 0), CL_INVALID_VALUE, "the list of queues must be null, or have one");
    Queue& queue = queues ? checked<Queue>(*queues) : buffer.queue();
    require(&queue.device() == &buffer.queue().device(), CL_INVALID_DEVICE,
            "the queue is of another device than the command buffer");
    requireContext(queue, buffer.queue().context());
    buffer.enqueue(queue, checkedRequest(queue, CL_COMMAND_COMMAND_BUFFER_KHR, waitCount, waits, event));
  });
}

cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr handle, cl_command_buffer_info_khr name,
                                 size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const CommandBuffer& buffer = checked<CommandBuffer>(handle);
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return reply.value<cl_uint>(1);
      case CL_COMMAND_BUFFER_QUEUES_KHR: return reply.value<cl_command_queue>(buffer.queue().handle());
      case CL_COMMAND_BUFFER_CONTEXT_KHR: return reply.value<cl_context>(buffer.queue().context().handle());
      case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return reply.value<cl_uint>(buffer.referenceCount());
      case CL_COMMAND_BUFFER_STATE_KHR: return reply.value<cl_command_buffer_state_khr>(stateOf(buffer));
      case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: return reply.array(buffer.options().properties);
      default: InfoReply::unknown();
    }
  });
}
