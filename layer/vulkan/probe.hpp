#pragma once

#include "translator/target.hpp"

namespace scoria::vulkan {

class Device;
struct PhysicalDevice;

/// The device's target, with what no Vulkan flag tells of its arithmetic: tried once, then from the disk
/// cache. It lacks doubles if they flush denormals.
translator::Target probeTarget(Device& device);
/// The same, for a device that need not be open. It is opened only if the disk cache lacks the answer.
translator::Target probeTarget(const PhysicalDevice& physical);
/// The same, but never opens the device: one that has not been tried is taken to keep double denormals.
translator::Target expectedTarget(const PhysicalDevice& physical);

}  // namespace scoria::vulkan
