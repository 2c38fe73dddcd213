#pragma once

#include <string>

#include "layer/vulkan/physical_device.hpp"

namespace scoria::gl {

/// How a usable device would share objects with the EGL device that suits it best, and why. It loads OpenGL.
std::string probeRoute(const vulkan::PhysicalDevice& physical);

}  // namespace scoria::gl
