#pragma once

#include <memory>
#include <mutex>

#include "layer/core/object.hpp"

namespace scoria::vulkan {
class Device;
}

namespace scoria::core {

/// A usable Vulkan device. It lasts as long as the process.
class Device final : public ApiObject<cl_device_id, ObjectKind::Device> {
 public:
  /// The logical device. Every device of a context is open.
  vulkan::Device& vulkan() const { return *vulkan_; }

  /// CL_DEVICE_MAX_MEM_ALLOC_SIZE.
  uint64_t maxAllocationSize() const;
  /// CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bytes: that of the largest type, long16.
  static constexpr uint32_t bufferAlignment = 128;

 private:
  std::unique_ptr<vulkan::Device> vulkan_;
};

}  // namespace scoria::core
