// The calls that record transfers and barriers in a command buffer. Each makes the clEnqueue* call of the
// same name, on a queue that hands its commands to the command buffer.

#include "layer/api/command_buffer.hpp"
#include "layer/api/guard.hpp"

using namespace scoria;
using namespace scoria::api;
using core::CommandBuffer;

namespace {

/// The arguments that all of these calls have.
struct Recording {
  cl_command_buffer_khr buffer;
  cl_command_queue queue;
  const cl_command_properties_khr* properties;
  cl_uint waitCount;
  const cl_sync_point_khr* waits;
  cl_sync_point_khr* point;
  cl_mutable_command_khr* handle;

  cl_int record(const std::function<cl_int(cl_command_queue)>& enqueue) const {
    CommandBuffer& target = checkedRecording(buffer, queue, waitCount, waits);
    require(!properties || *properties == 0, CL_INVALID_VALUE, "only a launch has properties");
    require(handle == nullptr, CL_INVALID_VALUE, "only a launch has a mutable handle");
    cl_int code = CL_SUCCESS;
    const size_t recorded = target.record(
        [&](core::Queue& preparer) { return (code = enqueue(preparer.handle())) == CL_SUCCESS; });
    if (point && code == CL_SUCCESS) *point = recorded;
    return code;
  }

  /// `arguments` are those between the queue and the wait list.
  template <class Enqueue, class... Arguments>
  cl_int of(Enqueue enqueue, Arguments... arguments) const {
    return record(
        [&](cl_command_queue preparer) { return enqueue(preparer, arguments..., 0, nullptr, nullptr); });
  }
};

}  // namespace

CommandBuffer& api::checkedRecording(cl_command_buffer_khr handle, cl_command_queue queue, cl_uint waitCount,
                                     const cl_sync_point_khr* waits) {
  CommandBuffer& buffer = checked<CommandBuffer>(handle);
  require(queue == nullptr, CL_INVALID_COMMAND_QUEUE,
          "command_queue must be null: a command buffer has one queue");
  require((waitCount == 0) == (waits == nullptr), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
          "sync_point_wait_list must be null exactly when num_sync_points_in_wait_list is 0");
  for (const cl_sync_point_khr wait : std::span(waits, waitCount)) {
    require(wait != 0 && wait <= buffer.size(), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "a sync point is not one of this command buffer");
  }
  return buffer;
}

cl_int clCommandBarrierWithWaitListKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                       const cl_command_properties_khr* properties, cl_uint waitCount,
                                       const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                                       cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.record(
        [](cl_command_queue) { return CL_SUCCESS; });
  });
}

cl_int clCommandCopyBufferKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_command_properties_khr* properties, cl_mem source, cl_mem destination,
                              size_t sourceOffset, size_t destinationOffset, size_t size, cl_uint waitCount,
                              const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                              cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueCopyBuffer, source, destination, sourceOffset, destinationOffset, size);
  });
}

cl_int clCommandCopyBufferRectKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                  const cl_command_properties_khr* properties, cl_mem source,
                                  cl_mem destination, const size_t* sourceOrigin,
                                  const size_t* destinationOrigin, const size_t* region,
                                  size_t sourceRowPitch, size_t sourceSlicePitch, size_t destinationRowPitch,
                                  size_t destinationSlicePitch, cl_uint waitCount,
                                  const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                                  cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueCopyBufferRect, source, destination, sourceOrigin, destinationOrigin, region, sourceRowPitch,
        sourceSlicePitch, destinationRowPitch, destinationSlicePitch);
  });
}

cl_int clCommandFillBufferKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_command_properties_khr* properties, cl_mem memory, const void* pattern,
                              size_t patternSize, size_t offset, size_t size, cl_uint waitCount,
                              const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                              cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueFillBuffer, memory, pattern, patternSize, offset, size);
  });
}

cl_int clCommandCopyImageKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_command_properties_khr* properties, cl_mem source, cl_mem destination,
                             const size_t* sourceOrigin, const size_t* destinationOrigin,
                             const size_t* region, cl_uint waitCount, const cl_sync_point_khr* waits,
                             cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueCopyImage, source, destination, sourceOrigin, destinationOrigin, region);
  });
}

cl_int clCommandCopyBufferToImageKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                     const cl_command_properties_khr* properties, cl_mem source, cl_mem image,
                                     size_t offset, const size_t* origin, const size_t* region,
                                     cl_uint waitCount, const cl_sync_point_khr* waits,
                                     cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueCopyBufferToImage, source, image, offset, origin, region);
  });
}

cl_int clCommandCopyImageToBufferKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                                     const cl_command_properties_khr* properties, cl_mem image,
                                     cl_mem destination, const size_t* origin, const size_t* region,
                                     size_t offset, cl_uint waitCount, const cl_sync_point_khr* waits,
                                     cl_sync_point_khr* point, cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueCopyImageToBuffer, image, destination, origin, region, offset);
  });
}

cl_int clCommandFillImageKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_command_properties_khr* properties, cl_mem image, const void* color,
                             const size_t* origin, const size_t* region, cl_uint waitCount,
                             const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                             cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(clEnqueueFillImage, image,
                                                                                    color, origin, region);
  });
}

cl_int clCommandSVMMemcpyKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                             const cl_command_properties_khr* properties, void* destination,
                             const void* source, size_t size, cl_uint waitCount,
                             const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                             cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueSVMMemcpy, CL_FALSE, destination, source, size);
  });
}

cl_int clCommandSVMMemFillKHR(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_command_properties_khr* properties, void* pointer, const void* pattern,
                              size_t patternSize, size_t size, cl_uint waitCount,
                              const cl_sync_point_khr* waits, cl_sync_point_khr* point,
                              cl_mutable_command_khr* handle) {
  return guarded([&] {
    return Recording{buffer, queue, properties, waitCount, waits, point, handle}.of(
        clEnqueueSVMMemFill, pointer, pattern, patternSize, size);
  });
}
