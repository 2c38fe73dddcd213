#include "layer/vulkan/simulation.hpp"

#include <algorithm>
#include <cstdio>

#include "layer/base/settings.hpp"
#include "layer/vulkan/physical_device.hpp"

namespace scoria::vulkan {
namespace {

using translator::Target;
using enum translator::Feature;

constexpr uint32_t unlimited = UINT32_MAX;

/// What a name takes from a device.
struct Restriction {
  std::string_view name;
  Target absent;
  uint32_t pushConstantBytes = unlimited;
  uint32_t groupCount = unlimited;
  uint32_t groupItems = unlimited;
  uint32_t localBytes = unlimited;
  uint32_t size2d = unlimited;
  uint32_t size3d = unlimited;
  uint32_t layers = unlimited;
  uint32_t sampledImages = unlimited;
  uint32_t storageImages = unlimited;
  uint64_t allocationBytes = UINT64_MAX;
};

constexpr Target lacking(std::initializer_list<translator::Feature> features) {
  Target absent = Target().set(Float64).set(SpecialValues64).set(RoundToEven64).set(DenormalMode64);
  for (const translator::Feature feature : features) absent.set(feature);
  return absent;
}

constexpr Restriction restrictions[] = {
    // The least that Vulkan 1.2 allows, except for groups, which have 256 work-items on the smallest GPUs.
    {.name = "large-push-constants", .pushConstantBytes = 128},
    {.name = "many-groups", .groupCount = 65535},
    {.name = "large-groups", .groupItems = 256},
    {.name = "large-local-memory", .localBytes = 16 << 10},
    {.name = "large-images", .size2d = 4096, .size3d = 256, .layers = 256},
    {.name = "many-images", .sampledImages = 16, .storageImages = 4},
    {.name = "large-buffers", .allocationBytes = 1 << 30},

    // What Mesa's drivers report for a Raspberry Pi 4, a Mali-G610 and an Adreno 618 or 630. None has
    // doubles.
    {.name = "v3dv",
     .absent = lacking({Int8, Int16, Int64, Float16, ScalarLayout, ExplicitLocalLayout, Int64Atomics,
                        Float32AtomicAdd, Subgroups}),
     .pushConstantBytes = 128,
     .groupCount = 65535,
     .groupItems = 256,
     .localBytes = 16 << 10,
     .size2d = 4096,
     .size3d = 4096,
     .layers = 2048,
     .sampledImages = 16,
     .storageImages = 4,
     .allocationBytes = 1 << 30},
    {.name = "panvk",
     .absent = lacking({ExplicitLocalLayout, Float32AtomicAdd}),
     .groupCount = 65535,
     .localBytes = 32 << 10,
     .size2d = 16383,
     .size3d = 512,
     .allocationBytes = UINT32_MAX},
    {.name = "turnip",
     .absent = lacking({Storage8, Storage16, Int64Atomics, Float32AtomicAdd, DenormalMode16, DenormalMode32}),
     .groupCount = 65535,
     .localBytes = 32 << 10,
     .size2d = 16384,
     .size3d = 2048,
     .layers = 2048,
     .allocationBytes = UINT32_MAX},
};

/// The names that other parts of the driver look for.
constexpr std::string_view otherNames[] = {
    "all",           "unified-memory",    "cached-memory",   "gl-external-memory",
    "gl-semaphores", "gl-compute-copies", "gl-caller-copies"};

template <class T>
void lower(T& limit, T most) {
  limit = std::min(limit, most);
}

}  // namespace

void reportUnknownNames() {
  for (const std::string& name : settings().disabled) {
    if (std::ranges::count(translator::featureNames, name, &translator::FeatureName::name) == 0 &&
        std::ranges::count(restrictions, name, &Restriction::name) == 0 &&
        std::ranges::count(otherNames, name) == 0)
      std::fprintf(stderr, "scoria: %s in SCORIA_DISABLE is ignored: it is no feature, limit or GPU\n",
                   name.c_str());
  }
}

Target withoutDisabledFeatures(Target target) {
  for (const translator::FeatureName& entry : translator::featureNames) {
    // Nothing here can make a device flush denormals, so "all" does not claim that it does.
    const bool isDisabled = entry.feature == Denormals32
                                ? std::ranges::count(settings().disabled, entry.name) != 0
                                : settings().disables(entry.name);
    if (isDisabled) target.set(entry.feature, false);
  }
  for (const Restriction& restriction : restrictions) {
    if (settings().disables(restriction.name)) target.features &= ~restriction.absent.features;
  }
  return target;
}

void lowerLimits(PhysicalDevice& device) {
  VkPhysicalDeviceLimits& limits = device.properties.limits;
  for (const Restriction& most : restrictions) {
    if (!settings().disables(most.name)) continue;
    lower(limits.maxPushConstantsSize, most.pushConstantBytes);
    for (uint32_t& count : limits.maxComputeWorkGroupCount) lower(count, most.groupCount);
    for (uint32_t& size : limits.maxComputeWorkGroupSize) lower(size, most.groupItems);
    lower(limits.maxComputeWorkGroupInvocations, most.groupItems);
    lower(limits.maxComputeSharedMemorySize, most.localBytes);
    lower(limits.maxImageDimension2D, most.size2d);
    lower(limits.maxImageDimension3D, most.size3d);
    lower(limits.maxImageArrayLayers, most.layers);
    lower(limits.maxPerStageDescriptorSampledImages, most.sampledImages);
    lower(limits.maxPerStageDescriptorStorageImages, most.storageImages);
    lower(device.properties11.maxMemoryAllocationSize, most.allocationBytes);
  }
}

}  // namespace scoria::vulkan
