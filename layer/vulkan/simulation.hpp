#pragma once

// Lets a device pass for a smaller one, as SCORIA_DISABLE asks: by the name of a feature, a limit or a GPU.

#include "translator/target.hpp"

namespace scoria::vulkan {

struct PhysicalDevice;

/// Tells standard error of each name that stands for nothing.
void reportUnknownNames();

translator::Target withoutDisabledFeatures(translator::Target target);

/// Of `properties` and `properties11`. No limit is raised.
void lowerLimits(PhysicalDevice& device);

}  // namespace scoria::vulkan
