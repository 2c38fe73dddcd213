#pragma once

// The Vulkan Memory Allocator, set up to take its functions from volk and never to abort.

#include <volk.h>

#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#define VMA_STATS_STRING_ENABLED 0
#define VMA_ASSERT(condition)
#include <vk_mem_alloc.h>
