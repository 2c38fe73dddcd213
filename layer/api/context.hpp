#pragma once

#include <vector>

#include "layer/base/opencl.hpp"

namespace scoria::api {

/// Checks a list of context properties, and gives it with its terminator; empty if it is null.
std::vector<cl_context_properties> checkedContextProperties(const cl_context_properties* list);

}  // namespace scoria::api
