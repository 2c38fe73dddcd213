#pragma once

#include <volk.h>

#include <functional>

namespace scoria::vulkan {

/// Has `import` give Vulkan a duplicate of a file descriptor, and tells whether that has succeeded. The
/// original stays open either way. Fails if it is not open.
bool importCopyOf(int file, const std::function<VkResult(int)>& import);

}  // namespace scoria::vulkan
