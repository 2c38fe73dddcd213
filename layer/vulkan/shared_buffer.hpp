#pragma once

#include <memory>

#include "layer/vulkan/buffer.hpp"

namespace scoria::vulkan {

/// A Device buffer whose address is also that of `size` bytes of the host's: the buffer's own where they lie
/// there, and otherwise pages that are placed there, and to and from which the content must be copied. Null
/// if the host cannot have memory at the device's addresses.
std::shared_ptr<Buffer> createSharedBuffer(Device& device, uint64_t size);

}  // namespace scoria::vulkan
