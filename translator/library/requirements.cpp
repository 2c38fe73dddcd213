#include "translator/library/requirements.hpp"

#include <optional>
#include <spirv/unified1/spirv.hpp11>
#include <string>

#include "translator/error.hpp"

namespace scoria::library {
namespace {

using spv::Capability;
using translator::Feature;

struct Row {
  Capability capability;
  std::optional<Feature> feature;
  std::string_view vulkanFeature;
  std::string_view extension;
};

constexpr std::string_view localLayout = "VK_KHR_workgroup_memory_explicit_layout";
constexpr std::string_view floatAtomics = "VK_EXT_shader_atomic_float";

constexpr Row rows[] = {
    {Capability::PhysicalStorageBufferAddresses, {}, "bufferDeviceAddress"},
    {Capability::Int8, Feature::Int8, "shaderInt8"},
    {Capability::Int16, Feature::Int16, "shaderInt16"},
    {Capability::Int64, Feature::Int64, "shaderInt64"},
    {Capability::Float16, Feature::Float16, "shaderFloat16"},
    {Capability::Float64, Feature::Float64, "shaderFloat64"},
    {Capability::StorageBuffer8BitAccess, Feature::Storage8, "storageBuffer8BitAccess"},
    {Capability::StorageBuffer16BitAccess, Feature::Storage16, "storageBuffer16BitAccess"},
    {Capability::VulkanMemoryModel, Feature::MemoryModel, "vulkanMemoryModel"},
    {Capability::VulkanMemoryModelDeviceScope, Feature::MemoryModel, "vulkanMemoryModelDeviceScope"},
    {Capability::Int64Atomics, Feature::Int64Atomics, "shaderBufferInt64Atomics"},
    {Capability::Int64Atomics, Feature::Int64Atomics, "shaderSharedInt64Atomics"},
    {Capability::GroupNonUniform, Feature::Subgroups, "shaderSubgroupExtendedTypes"},
    {Capability::GroupNonUniformRotateKHR, Feature::Subgroups, "shaderSubgroupRotate",
     "VK_KHR_shader_subgroup_rotate"},
    {Capability::AtomicFloat32AddEXT, Feature::Float32AtomicAdd, "shaderBufferFloat32AtomicAdd",
     floatAtomics},
    {Capability::AtomicFloat32AddEXT, Feature::Float32AtomicAdd, "shaderSharedFloat32AtomicAdd",
     floatAtomics},
    {Capability::WorkgroupMemoryExplicitLayoutKHR, Feature::ExplicitLocalLayout,
     "workgroupMemoryExplicitLayout", localLayout},
    {Capability::WorkgroupMemoryExplicitLayoutKHR, Feature::ExplicitLocalLayout,
     "workgroupMemoryExplicitLayoutScalarBlockLayout", localLayout},
    {Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR, Feature::ExplicitLocalLayout,
     "workgroupMemoryExplicitLayout8BitAccess", localLayout},
    {Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR, Feature::ExplicitLocalLayout,
     "workgroupMemoryExplicitLayout16BitAccess", localLayout},
    {Capability::StorageImageExtendedFormats, {}, "shaderStorageImageExtendedFormats"},
    {Capability::StorageImageReadWithoutFormat, {}, "shaderStorageImageReadWithoutFormat"},
    {Capability::StorageImageWriteWithoutFormat, {}, "shaderStorageImageWriteWithoutFormat"},
};

constexpr size_t headerWords = 5;
constexpr uint32_t capabilityOpening =
    2 << spv::WordCountShift | static_cast<uint32_t>(spv::Op::OpCapability);

}  // namespace

Requirements requirementsOf(std::span<const uint32_t> shader, const translator::Target& target) {
  Requirements needs;
  // No capability stands for this one.
  if (target.has(Feature::ScalarLayout)) needs.features.insert("scalarBlockLayout");
  for (size_t at = headerWords; shader[at] == capabilityOpening; at += 2) {
    for (const Row& row : rows) {
      if (row.capability != static_cast<Capability>(shader[at + 1])) continue;
      if (row.feature && !target.has(*row.feature)) {
        const translator::FeatureName& lacking = translator::featureNames[static_cast<size_t>(*row.feature)];
        throw translator::Error("the kernel needs " + std::string(lacking.meaning) + ": add +" +
                                std::string(lacking.name) + " to the target");
      }
      needs.features.insert(row.vulkanFeature);
      if (!row.extension.empty()) needs.extensions.insert(row.extension);
    }
  }
  return needs;
}

}  // namespace scoria::library
