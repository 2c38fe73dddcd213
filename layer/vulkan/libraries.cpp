// The one copy of the header-only libraries' code.

#include <volk.h>

// volk would ask a device for this extension's instance-level function, which is invalid. Scoria uses no
// video.
#undef VK_KHR_video_encode_queue
#include <volk.c>

#define VMA_IMPLEMENTATION
#include "layer/vulkan/allocator.hpp"
