#pragma once

#include <span>
#include <vector>

#include "layer/core/device.hpp"

namespace scoria::core {

class Platform final : public ApiObject<cl_platform_id, ObjectKind::Platform> {
 public:
  /// The first call looks for Vulkan devices. The platform lasts as long as the process.
  static Platform& instance();

  /// Those that are usable and that SCORIA_DEVICE selects, the likely fastest first.
  std::span<Device* const> devices() const { return devices_; }

  /// The devices of any of the types, of which there must be one.
  std::vector<Device*> devicesOfType(cl_device_type types) const;

 private:
  Platform();

  std::vector<Device*> devices_;
};

}  // namespace scoria::core
