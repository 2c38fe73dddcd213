#include "layer/gl/probe.hpp"

#include "layer/gl/share_group.hpp"

namespace scoria::gl {

std::string probeRoute(const vulkan::PhysicalDevice& physical) try {
  core::Device device(physical);
  device.open();
  std::string route = "not tried, since EGL offers no device";
  for (void* display : eglDeviceDisplays()) {
    ShareGroup group({.eglDisplay = display});
    core::Device* const devices[] = {&device};
    group.settleOn(devices);
    route = group.route();
    if (group.runsOn(device)) break;
  }
  return route;
} catch (const Error& error) {
  return std::string("not tried, since ") + error.what();
}

}  // namespace scoria::gl
