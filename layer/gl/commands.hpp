#pragma once

// The commands that pass shared objects between OpenGL and OpenCL. Their arguments have been checked.

#include "layer/core/queue.hpp"
#include "layer/gl/functions.hpp"

namespace scoria::gl {

using SharedMemory = std::vector<core::Ref<core::Memory>>;

/// Follows the commands so far of the context that is current on this thread.
void enqueueAcquire(core::Queue& queue, const core::Request& request, SharedMemory objects);
/// Precedes the later commands of the context that is current on this thread.
void enqueueRelease(core::Queue& queue, const core::Request& request, SharedMemory objects);

/// An event that completes with a fence, even if the application deletes that first.
core::Ref<core::Event> createFenceEvent(core::Context& context, GLsync fence);

}  // namespace scoria::gl
