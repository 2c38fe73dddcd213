#pragma once

#include <memory>
#include <span>

#include "layer/api/properties.hpp"
#include "layer/core/context.hpp"

namespace scoria::api {

/// The way into the OpenGL context that checked properties name, for a context of these devices. Null if they
/// name none, in which case OpenGL is not loaded.
std::unique_ptr<core::Sharing> shareWithGl(const PropertyList& properties,
                                           std::span<core::Device* const> devices);

}  // namespace scoria::api
