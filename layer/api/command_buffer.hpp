#pragma once

// What the calls that record and update commands have in common.

#include "layer/core/command_buffer.hpp"

namespace scoria::api {

inline constexpr cl_mutable_dispatch_fields_khr updatableFields =
    CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
    CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
    CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

/// Whether the application asserts that updates will add no work-groups, the only thing that it can assert.
bool checkedAssertion(cl_mutable_dispatch_asserts_khr assertions);

/// Checks the arguments that every clCommand* call has, but for its properties and its handle.
core::CommandBuffer& checkedRecording(cl_command_buffer_khr handle, cl_command_queue queue, cl_uint waitCount,
                                      const cl_sync_point_khr* waits);

}  // namespace scoria::api
