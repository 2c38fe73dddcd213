#pragma once

#include "layer/core/kernel.hpp"
#include "layer/core/queue.hpp"
#include "layer/core/range.hpp"

namespace scoria::core {

/// Gives a range the group size that a launch without one would have, as far as the application could have
/// asked for it.
void suggestGroupSize(Range& range, const Kernel::Instance& instance);

/// Enqueues the kernel over the range, with its arguments as they are now. `groupSize` may be null. Once a
/// launch of the same shape has been made, this neither allocates nor takes a lock of its own.
void launchKernel(Queue& queue, Request request, const Kernel& kernel, Range range, const size_t* groupSize);

}  // namespace scoria::core
