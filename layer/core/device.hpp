#pragma once

#include <atomic>

#include "layer/base/lazy.hpp"
#include "layer/core/object.hpp"
#include "layer/core/range.hpp"
#include "translator/target.hpp"

namespace scoria::vulkan {
class Device;
struct PhysicalDevice;
}  // namespace scoria::vulkan

namespace scoria::core {

/// A usable Vulkan device. It lasts as long as the process.
class Device final : public ApiObject<cl_device_id, ObjectKind::Device> {
 public:
  explicit Device(const vulkan::PhysicalDevice& physical);

  const vulkan::PhysicalDevice& physical() const { return physical_; }
  /// What kernels are offered. The first call opens the device and tries it, unless the disk cache has the
  /// answer.
  const translator::Target& target() const;
  /// For the queries that a process may make before it forks, and that must therefore not open the device.
  translator::Target expectedTarget() const;
  /// CL_DEVICE_TYPE_GPU or CL_DEVICE_TYPE_CPU.
  cl_device_type type() const;
  const RangeLimits& rangeLimits() const { return rangeLimits_; }
  uint32_t localMemorySize() const;
  /// Zero where kernels have no sub-groups.
  uint32_t maxSubgroupCount() const;

  /// CL_DEVICE_MAX_MEM_ALLOC_SIZE.
  uint64_t maxAllocationSize() const;
  /// CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bytes: that of the largest type, long16.
  static constexpr uint32_t bufferAlignment = 128;

  /// Creates the logical device, unless it exists.
  void open();
  /// The logical device. Every device of a context is open.
  vulkan::Device& vulkan() const { return *vulkan_.load(std::memory_order_acquire); }

 private:
  const vulkan::PhysicalDevice& physical_;
  const RangeLimits rangeLimits_;
  std::atomic<vulkan::Device*> vulkan_ = nullptr;
  Lazy<translator::Target> target_;
};

}  // namespace scoria::core
