#pragma once

#include <optional>

#include "layer/api/properties.hpp"
#include "layer/core/imported_memory.hpp"

namespace scoria::api {

/// What the properties of a new buffer or image say to import, if anything.
std::optional<core::MemoryImport> checkedImport(const core::Context& context, const PropertyList& properties,
                                                cl_mem_flags flags);

}  // namespace scoria::api
