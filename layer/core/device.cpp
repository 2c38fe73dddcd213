#include "layer/core/device.hpp"

#include <algorithm>

#include "layer/base/fork.hpp"
#include "layer/base/settings.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/probe.hpp"
#include "layer/vulkan/stream.hpp"
#include "translator/reflection.hpp"

namespace scoria::core {

Device::Device(const vulkan::PhysicalDevice& physical)
    : physical_(physical),
      rangeLimits_{.groupSize = std::to_array(physical.properties.limits.maxComputeWorkGroupSize),
                   .groupItems = std::min(physical.properties.limits.maxComputeWorkGroupInvocations,
                                          translator::maxGroupSize),
                   .groupCount = std::to_array(physical.properties.limits.maxComputeWorkGroupCount)} {}

const translator::Target& Device::target() const {
  return target_.get([&] { return vulkan::probeTarget(physical_); });
}

translator::Target Device::expectedTarget() const {
  return vulkan_ && !inheritedDevice ? target() : vulkan::expectedTarget(physical_);
}

cl_device_type Device::type() const {
  const DeviceType type =
      settings().deviceType.value_or(physical_.isCpu() ? DeviceType::Cpu : DeviceType::Gpu);
  return type == DeviceType::Cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
}

uint32_t Device::localMemorySize() const { return physical_.properties.limits.maxComputeSharedMemorySize; }

uint32_t Device::maxSubgroupCount() const {
  const translator::Target& target = physical_.target;
  return target.has(translator::Feature::Subgroups) ? (rangeLimits_.groupItems - 1) / target.subgroupSize + 1
                                                    : 0;
}

uint64_t Device::maxAllocationSize() const { return physical_.maxBufferBytes; }

void Device::open() {
  vulkan_.store(&vulkan::Device::open(physical_), std::memory_order_release);
  require(!vulkan().stream().lost(), CL_DEVICE_NOT_AVAILABLE, "the device is lost");
}

}  // namespace scoria::core
