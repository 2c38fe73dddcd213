#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"
#include "layer/api/request.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Queue;

namespace {

void checkProperties(cl_command_queue_properties properties) {
  constexpr cl_command_queue_properties supported =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  constexpr cl_command_queue_properties known = supported | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
  const auto has = [&](cl_command_queue_properties flag) { return (properties & flag) != 0; };
  require(!has(~known), CL_INVALID_VALUE, "the queue's properties have an unknown bit");
  require(!has(CL_QUEUE_ON_DEVICE) || has(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), CL_INVALID_VALUE,
          "a device queue must be out of order");
  require(!has(CL_QUEUE_ON_DEVICE_DEFAULT) || has(CL_QUEUE_ON_DEVICE), CL_INVALID_VALUE,
          "CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE");
  require(!has(~supported), CL_INVALID_QUEUE_PROPERTIES, "device queues are not supported");
}

void synchronize(cl_command_queue handle, cl_command_type type, cl_uint waitCount, const cl_event* waits,
                 cl_event* event) {
  Queue& queue = checked<Queue>(handle);
  queue.synchronize(checkedRequest(queue, type, waitCount, waits, event));
}

}  // namespace

cl_command_queue clCreateCommandQueue(cl_context contextHandle, cl_device_id deviceHandle,
                                      cl_command_queue_properties properties, cl_int* code) {
  return guarded(code, [&] {
    core::Context& context = checked<core::Context>(contextHandle);
    core::Device& device = checkedAmong(deviceHandle, context.devices());
    checkProperties(properties);
    return core::make<Queue>(context, device, properties, std::vector<cl_queue_properties>());
  });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context contextHandle, cl_device_id deviceHandle,
                                                    const cl_queue_properties* list, cl_int* code) {
  return guarded(code, [&] {
    core::Context& context = checked<core::Context>(contextHandle);
    core::Device& device = checkedAmong(deviceHandle, context.devices());
    const cl_queue_properties* flags = nullptr;
    bool sized = false;
    const cl_queue_properties* entry = list;
    for (; entry && *entry != 0; entry += 2) {
      require(*entry == CL_QUEUE_PROPERTIES || *entry == CL_QUEUE_SIZE, CL_INVALID_VALUE,
              "unknown queue property");
      const bool repeated =
          *entry == CL_QUEUE_SIZE ? std::exchange(sized, true) : !!std::exchange(flags, entry + 1);
      require(!repeated, CL_INVALID_VALUE, "a queue property is given twice");
    }
    const cl_command_queue_properties properties = flags ? *flags : 0;
    checkProperties(properties);
    require(!sized, CL_INVALID_VALUE, "CL_QUEUE_SIZE is only for device queues");
    return core::make<Queue>(context, device, properties, std::vector(list, list ? entry + 1 : nullptr));
  });
}

cl_int clSetCommandQueueProperty(cl_command_queue handle, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties* previous) {
  return guarded([&] {
    Queue& queue = checked<Queue>(handle);
    checkProperties(properties);
    if (previous) *previous = queue.properties();
    queue.changeProperties(properties, enable != CL_FALSE);
  });
}

cl_int clRetainCommandQueue(cl_command_queue handle) {
  return guarded([&] { checked<Queue>(handle).retain(); });
}

cl_int clReleaseCommandQueue(cl_command_queue handle) {
  return guarded([&] {
    Queue& queue = checked<Queue>(handle);
    queue.flush();
    queue.release();
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t capacity,
                             void* value, size_t* size) {
  return guarded([&] {
    Queue& queue = checked<Queue>(handle);
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_QUEUE_CONTEXT: return reply.value<cl_context>(queue.context().handle());
      case CL_QUEUE_DEVICE: return reply.value<cl_device_id>(queue.device().handle());
      case CL_QUEUE_REFERENCE_COUNT: return reply.value<cl_uint>(queue.referenceCount());
      case CL_QUEUE_PROPERTIES: return reply.value<cl_command_queue_properties>(queue.properties());
      case CL_QUEUE_PROPERTIES_ARRAY: return reply.array(queue.propertyList());
      case CL_QUEUE_DEVICE_DEFAULT: return reply.value<cl_command_queue>(nullptr);
      case CL_QUEUE_SIZE: fail(CL_INVALID_COMMAND_QUEUE, "only a device queue has a size");
      default: InfoReply::unknown();
    }
  });
}

cl_int clFlush(cl_command_queue handle) {
  return guarded([&] { checked<Queue>(handle).flush(); });
}

cl_int clFinish(cl_command_queue handle) {
  return guarded([&] { checked<Queue>(handle).finish(); });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue handle, cl_uint waitCount, const cl_event* waits,
                                   cl_event* event) {
  return guarded([&] { synchronize(handle, CL_COMMAND_MARKER, waitCount, waits, event); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue handle, cl_uint waitCount, const cl_event* waits,
                                    cl_event* event) {
  return guarded([&] { synchronize(handle, CL_COMMAND_BARRIER, waitCount, waits, event); });
}

cl_int clEnqueueMarker(cl_command_queue handle, cl_event* event) {
  return guarded([&] {
    checked<Queue>(handle);
    require(event != nullptr, CL_INVALID_VALUE, "event is null");
    synchronize(handle, CL_COMMAND_MARKER, 0, nullptr, event);
  });
}

cl_int clEnqueueBarrier(cl_command_queue handle) {
  return guarded([&] { synchronize(handle, CL_COMMAND_BARRIER, 0, nullptr, nullptr); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue handle, cl_uint count, const cl_event* events) {
  return guarded([&] {
    checked<Queue>(handle);
    require(count != 0 && events != nullptr, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_event event : std::span(events, count)) checked<core::Event>(event);
    synchronize(handle, CL_COMMAND_BARRIER, count, events, nullptr);
  });
}
