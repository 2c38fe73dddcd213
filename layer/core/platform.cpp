#include "layer/core/platform.hpp"

#include <algorithm>

#include "layer/base/log.hpp"
#include "layer/vulkan/physical_device.hpp"

namespace scoria::core {
namespace {

int rank(const Device* device) {
  switch (device->physical().properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 2;
    default: return 1;
  }
}

}  // namespace

Platform::Platform() {
  const std::span<const vulkan::PhysicalDevice> all = vulkan::physicalDevices();
  for (size_t index = 0; index < all.size(); ++index) {
    const std::string name = all[index].properties.deviceName;
    if (!all[index].usable()) {
      log(LogLevel::Warning, name + " is not offered: " + all[index].problem);
    } else if (!settings().selects(index, name)) {
      log(LogLevel::Info, name + " is not offered: SCORIA_DEVICE does not select it");
    } else {
      devices_.push_back(new Device(all[index]));
    }
  }
  std::ranges::sort(devices_, {},
                    [](const Device* device) { return std::pair(rank(device), &device->physical()); });
  if (!vulkan::instanceProblem().empty()) log(LogLevel::Warning, vulkan::instanceProblem());
}

Platform& Platform::instance() {
  static auto* const platform = new Platform;
  return *platform;
}

std::vector<Device*> Platform::devicesOfType(cl_device_type types) const {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                   CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  const bool all = (types & CL_DEVICE_TYPE_ALL) == CL_DEVICE_TYPE_ALL;
  require(all || (types != 0 && (types & ~known) == 0), CL_INVALID_DEVICE_TYPE,
          "device_type is not a set of device types");
  std::vector<Device*> found;
  for (Device* device : devices_) {
    const cl_device_type asDefault = device == devices_.front() ? CL_DEVICE_TYPE_DEFAULT : 0;
    if (types & (device->type() | asDefault)) found.push_back(device);
  }
  require(!found.empty(), CL_DEVICE_NOT_FOUND,
          "no device is of that type; SCORIA_DEVICE_TYPE sets the type that devices report");
  return found;
}

}  // namespace scoria::core
