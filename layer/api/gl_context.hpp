#pragma once

#include <memory>
#include <span>
#include <vector>

#include "layer/core/context.hpp"

namespace scoria::api {

/// Whether a context property is one of cl_khr_gl_sharing's.
bool isGlProperty(cl_context_properties name);

/// The way into the OpenGL context that checked properties name, for a context of these devices. Null if they
/// name none, in which case OpenGL is not loaded.
std::unique_ptr<core::Sharing> shareWithGl(std::span<const cl_context_properties> properties,
                                           std::span<core::Device* const> devices);

}  // namespace scoria::api
