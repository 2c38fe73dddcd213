#pragma once

#include "layer/api/properties.hpp"

namespace scoria::api {

/// The list may be null.
PropertyList checkedContextProperties(const cl_context_properties* list);

}  // namespace scoria::api
