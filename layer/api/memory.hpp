#pragma once

#include "layer/core/memory.hpp"

namespace scoria::api {

/// Checks the flags and host pointer of a new memory object, and gives the flags with their defaults.
cl_mem_flags checkedMemoryFlags(cl_mem_flags flags, const void* hostPointer);

/// The same for a view of `parent`, from which it inherits.
cl_mem_flags checkedViewFlags(cl_mem_flags flags, const core::Memory& parent);

}  // namespace scoria::api
