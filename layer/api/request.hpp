#pragma once

#include "layer/api/guard.hpp"
#include "layer/core/queue.hpp"

namespace scoria::api {

void requireContext(const core::Queue& queue, const core::Context& context);

/// The memory object, of type T, that a command on `queue` names.
template <class T>
T& checkedOperand(const core::Queue& queue, cl_mem handle) {
  T& memory = checked<T>(handle);
  requireContext(queue, memory.context());
  return memory;
}

/// Fails if the memory object's flags keep the host from this access.
void requireHostAccess(const core::Memory& memory, vulkan::Access access);
/// Checks the flags of a mapping, and that the host has the access that they ask for.
void requireMapAccess(const core::Memory& memory, cl_map_flags flags);

/// Checks the arguments that every clEnqueue* call ends with.
core::Request checkedRequest(core::Queue& queue, cl_command_type type, cl_uint waitCount,
                             const cl_event* waits, cl_event* event, cl_bool blocking = CL_FALSE);

}  // namespace scoria::api
