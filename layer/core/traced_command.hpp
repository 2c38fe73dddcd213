#pragma once

#include "layer/core/queue.hpp"

namespace scoria::core {

/// The same command, timed by the device and then written to the trace. As with profiling, it starts only
/// when the commands before it have finished.
Queue::Command traced(vulkan::Stream& stream, uint32_t track, const Request& request, Queue::Command command);

}  // namespace scoria::core
