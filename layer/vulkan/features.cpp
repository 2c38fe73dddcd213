#include "layer/vulkan/features.hpp"

#include <algorithm>

#include "layer/vulkan/simulation.hpp"

namespace scoria::vulkan {
namespace {

using translator::Feature;
using translator::Target;

/// A feature of the translator's, and the Vulkan features that it takes all of.
struct Requirement {
  Feature feature;
  std::vector<VkBool32*> flags;
};

std::vector<Requirement> requirements(Features& all) {
  VkPhysicalDeviceFeatures& core = all.core.features;
  return {
      {Feature::Int8, {&all.core12.shaderInt8}},
      {Feature::Int16, {&core.shaderInt16}},
      {Feature::Int64, {&core.shaderInt64}},
      {Feature::Float16, {&all.core12.shaderFloat16}},
      {Feature::Float64, {&core.shaderFloat64}},
      {Feature::Storage8, {&all.core12.storageBuffer8BitAccess}},
      {Feature::Storage16, {&all.core11.storageBuffer16BitAccess}},
      {Feature::ScalarLayout, {&all.core12.scalarBlockLayout}},
      {Feature::ExplicitLocalLayout,
       {&all.localLayout.workgroupMemoryExplicitLayout,
        &all.localLayout.workgroupMemoryExplicitLayoutScalarBlockLayout,
        &all.localLayout.workgroupMemoryExplicitLayout8BitAccess,
        &all.localLayout.workgroupMemoryExplicitLayout16BitAccess}},
      {Feature::MemoryModel, {&all.core12.vulkanMemoryModel, &all.core12.vulkanMemoryModelDeviceScope}},
      {Feature::Int64Atomics, {&all.core12.shaderBufferInt64Atomics, &all.core12.shaderSharedInt64Atomics}},
      {Feature::Float32AtomicAdd,
       {&all.floatAtomics.shaderBufferFloat32AtomicAdd, &all.floatAtomics.shaderSharedFloat32AtomicAdd}},
      {Feature::Subgroups, {&all.core12.shaderSubgroupExtendedTypes}},
  };
}

/// Chains the structure of each extension that `wanted` picks. It is also told whether `device` uses it.
template <class Predicate>
void chainExtensions(Features& all, const PhysicalDevice& device, Predicate wanted) {
  const auto offer = [&](const char* name, auto& structure, bool used) {
    if (!wanted(name, used)) return;
    all.extensions.push_back(name);
    chain(all.core, structure);
  };
  offer(VK_KHR_MAINTENANCE_4_EXTENSION_NAME, all.maintenance4, device.maintenance4);
  offer(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, all.subgroupSize, device.subgroupSizeControl);
  offer(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, all.localLayout,
        device.target.has(Feature::ExplicitLocalLayout));
  offer(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, all.floatAtomics,
        device.target.has(Feature::Float32AtomicAdd));
}

bool hasSubgroupOperations(const VkPhysicalDeviceVulkan11Properties& properties) {
  constexpr VkSubgroupFeatureFlags needed =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
      VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT | VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
  return (properties.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
         (properties.subgroupSupportedOperations & needed) == needed;
}

/// Widths that must share a mode have it only if all of them do.
void tieModes(Target& target, VkShaderFloatControlsIndependence independence, Feature half, Feature single,
              Feature wide) {
  if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL) return;
  const bool singleIsTied = independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  if (target.has(half) && target.has(wide) && (target.has(single) || !singleIsTied)) return;
  target.set(half, false).set(wide, false);
  if (singleIsTied) target.set(single, false);
}

}  // namespace

Features::Features() {
  chain(core, core11);
  chain(core, core12);
}

void Features::query(const PhysicalDevice& device) {
  chainExtensions(*this, device, [&](const char* name, bool) { return device.hasExtension(name); });
  vkGetPhysicalDeviceFeatures2(device.handle, &core);
}

void Features::request(const PhysicalDevice& device) {
  chainExtensions(*this, device, [](const char*, bool used) { return used; });
  for (const char* name :
       {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME,
        VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME}) {
    if (device.hasExtension(name)) extensions.push_back(name);
  }
  core12.bufferDeviceAddress = core12.timelineSemaphore = core12.hostQueryReset = VK_TRUE;
  maintenance4.maintenance4 = VK_TRUE;
  subgroupSize.subgroupSizeControl = subgroupSize.computeFullSubgroups = VK_TRUE;
  for (const Requirement& requirement : requirements(*this)) {
    for (VkBool32* flag : requirement.flags) *flag = device.target.has(requirement.feature);
  }
}

uint64_t Features::targetFeatures(const PhysicalDevice& device) {
  Target target;
  for (const Requirement& requirement : requirements(*this)) {
    target.set(requirement.feature,
               std::ranges::all_of(requirement.flags, [](VkBool32* flag) { return *flag; }));
  }
  const VkPhysicalDeviceVulkan12Properties& modes = device.properties12;
  target.set(Feature::SpecialValues16, modes.shaderSignedZeroInfNanPreserveFloat16)
      .set(Feature::SpecialValues32, modes.shaderSignedZeroInfNanPreserveFloat32)
      .set(Feature::SpecialValues64, modes.shaderSignedZeroInfNanPreserveFloat64)
      .set(Feature::RoundToEven16, modes.shaderRoundingModeRTEFloat16)
      .set(Feature::RoundToEven32, modes.shaderRoundingModeRTEFloat32)
      .set(Feature::RoundToEven64, modes.shaderRoundingModeRTEFloat64)
      .set(Feature::DenormalMode16, modes.shaderDenormPreserveFloat16)
      .set(Feature::DenormalMode32, modes.shaderDenormPreserveFloat32)
      .set(Feature::DenormalMode64, modes.shaderDenormPreserveFloat64)
      .set(Feature::CpuLanes, device.isCpu())
      .set(Feature::SoundOptimizer, !device.isCpu());

  target = withoutDisabledFeatures(target);
  if (!hasSubgroupOperations(device.properties11)) target.set(Feature::Subgroups, false);
  if (!target.has(Feature::Int64)) target.set(Feature::Int64Atomics, false);
  tieModes(target, modes.roundingModeIndependence, Feature::RoundToEven16, Feature::RoundToEven32,
           Feature::RoundToEven64);
  tieModes(target, modes.denormBehaviorIndependence, Feature::DenormalMode16, Feature::DenormalMode32,
           Feature::DenormalMode64);
  return target.features;
}

}  // namespace scoria::vulkan
