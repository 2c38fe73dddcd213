// The one copy of the header-only libraries' code.

#define VOLK_IMPLEMENTATION
#define VMA_IMPLEMENTATION
#include "layer/vulkan/allocator.hpp"
