#pragma once

#include "translator/target.hpp"

namespace scoria::vulkan {

class Device;

/// The device's target, with what no Vulkan flag tells of its arithmetic: tried once, then from the disk
/// cache.
translator::Target probeTarget(Device& device);

}  // namespace scoria::vulkan
