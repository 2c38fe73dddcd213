#pragma once

// The calls that set a kernel's state, which an update of a recorded launch makes too.

#include "layer/core/kernel.hpp"

namespace scoria::api {

inline const core::Kernel::Binding& checkedBinding(const core::Kernel& kernel, cl_uint index) {
  require(index < kernel.bindings().size(), CL_INVALID_ARG_INDEX, "the kernel has no such argument");
  return kernel.bindings()[index];
}

void setArgument(core::Kernel& kernel, cl_uint index, size_t size, const void* value);
void setSvmArgument(core::Kernel& kernel, cl_uint index, const void* pointer);
void setExecutionInfo(core::Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value);

}  // namespace scoria::api
