#pragma once

// The checks of a launch, whether it is enqueued or recorded.

#include "layer/core/launch.hpp"

namespace scoria::api {

core::Kernel& checkedKernel(cl_kernel handle, const core::Queue& queue);
/// With no sizes, the range is empty.
core::Range checkedRange(cl_uint dimensions, const size_t* offsets, const size_t* sizes);

}  // namespace scoria::api
