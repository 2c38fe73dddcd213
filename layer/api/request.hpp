#pragma once

#include "layer/api/guard.hpp"
#include "layer/core/queue.hpp"

namespace scoria::api {

/// Checks the arguments that every clEnqueue* call ends with.
core::Request checkedRequest(core::Queue& queue, cl_command_type type, cl_uint waitCount,
                             const cl_event* waits, cl_event* event, cl_bool blocking = CL_FALSE);

}  // namespace scoria::api
