#include "layer/api/request.hpp"

#include <CL/cl_gl.h>

namespace scoria::api {

void requireContext(const core::Queue& queue, const core::Context& context) {
  require(&queue.context() == &context, CL_INVALID_CONTEXT,
          "an argument belongs to another context than the queue");
}

void requireHostAccess(const core::Memory& memory, vulkan::Access access) {
  const auto has = [&](cl_mem_flags flag) { return (memory.flags() & (flag | CL_MEM_HOST_NO_ACCESS)) != 0; };
  require(!access.reads || !has(CL_MEM_HOST_WRITE_ONLY), CL_INVALID_OPERATION,
          "the memory object's flags do not let the host read it");
  require(!access.writes || !has(CL_MEM_HOST_READ_ONLY), CL_INVALID_OPERATION,
          "the memory object's flags do not let the host write it");
}

void requireMapAccess(const core::Memory& memory, cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0,
          CL_INVALID_VALUE, "map_flags is not a valid combination");
  requireHostAccess(
      memory, {.reads = (flags & CL_MAP_READ) != 0, .writes = (flags & ~cl_map_flags{CL_MAP_READ}) != 0});
}

core::Request checkedRequest(core::Queue& queue, cl_command_type type, cl_uint waitCount,
                             const cl_event* waits, cl_event* event, cl_bool blocking) {
  require((waitCount == 0) == (waits == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "event_wait_list must be null exactly when num_events_in_wait_list is 0");
  const core::WaitList list(waits, waitCount);
  for (cl_event wait : list) {
    const core::Event& earlier = checked<core::Event>(wait, CL_INVALID_EVENT_WAIT_LIST);
    requireContext(queue, earlier.context());
    require(earlier.type() != CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR || type == CL_COMMAND_ACQUIRE_GL_OBJECTS,
            CL_INVALID_EVENT, "only clEnqueueAcquireGLObjects can wait for the event of an OpenGL fence");
  }
  return {type, list, event, blocking != CL_FALSE};
}

}  // namespace scoria::api
