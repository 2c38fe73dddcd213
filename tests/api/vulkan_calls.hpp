#pragma once

// Lets a test stand between the driver and Vulkan, by replacing entries of the device's function table.

#include "layer/core/device.hpp"
#include "layer/vulkan/device.hpp"

namespace scoria::test {

inline VolkDeviceTable& vulkanCalls(cl_device_id device) {
  return const_cast<VolkDeviceTable&>(static_cast<core::Device*>(device)->vulkan().calls());
}

}  // namespace scoria::test
