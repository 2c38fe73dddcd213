#include "cli/info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "cli/cache.hpp"
#include "cli/report.hpp"
#include "layer/base/settings.hpp"
#include "layer/core/profile.hpp"
#include "layer/gl/probe.hpp"
#include "layer/vulkan/device.hpp"
#include "translator/library/target_text.hpp"

namespace scoria::cli {
namespace {

/// Whether the translator gives kernels the same results on a device that lacks the feature.
bool canBeEmulated(translator::Feature feature) {
  using enum translator::Feature;
  constexpr translator::Feature emulated[] = {Int8,
                                              Int16,
                                              Int64,
                                              Storage8,
                                              Storage16,
                                              ScalarLayout,
                                              ExplicitLocalLayout,
                                              MemoryModel,
                                              SoundOptimizer,
                                              Float32AtomicAdd,
                                              FusedFma32,
                                              FusedFma64,
                                              ExactDivide32,
                                              ExactDivide64,
                                              AccurateRoots32,
                                              AccurateDivide32,
                                              AccurateExp32};
  return std::ranges::count(emulated, feature) != 0;
}

void printFeatures(const translator::Target& target) {
  fmt::print("  Features\n");
  for (const auto& [feature, name, meaning] : translator::featureNames) {
    const char* lacking = canBeEmulated(feature) ? "emulated" : "absent";
    fmt::print("    {:<23}{:<10}{}\n", name, target.has(feature) ? "native" : lacking, meaning);
  }
}

/// Returns whether the device is usable.
bool printDevice(size_t index, const vulkan::PhysicalDevice& device) try {
  const VkPhysicalDeviceProperties& properties = device.properties;
  fmt::print("\nDevice {}: {}\n", index, properties.deviceName);
  field("Vulkan", fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(properties.apiVersion),
                              VK_API_VERSION_MINOR(properties.apiVersion),
                              VK_API_VERSION_PATCH(properties.apiVersion)));
  if (!device.usable()) throw std::runtime_error(device.problem);
  field("Driver", fmt::format("{}, {}", device.properties12.driverName, device.properties12.driverInfo));
  const translator::Target& target = vulkan::Device::open(device).target();
  field("Usable",
        settings().selects(index, properties.deviceName) ? "yes" : "yes, but SCORIA_DEVICE leaves it out");
  field("Memory",
        fmt::format("{}{}, at most {} in a buffer", mebibytes(device.memoryBytes),
                    device.unifiedMemory ? " shared with the host" : "", mebibytes(device.maxBufferBytes)));
  field("Groups", fmt::format("up to {} work-items and {} KiB of local memory, in sub-groups of {}",
                              properties.limits.maxComputeWorkGroupInvocations,
                              properties.limits.maxComputeSharedMemorySize >> 10, target.subgroupSize));
  const std::string shortfall = core::fullProfileShortfall(device);
  field("Profile", shortfall.empty() ? "full" : "embedded, for its " + shortfall);
  field("GL sharing", gl::probeRoute(device));
  field("Target", library::targetText(target));
  printFeatures(target);
  return true;
} catch (const std::exception& error) {
  field("Usable", fmt::format("no: {}", error.what()));
  return false;
}

void printSettings() {
  fmt::print("\nSettings\n");
  for (const SettingVariable& variable : settingVariables()) {
    const char* value = std::getenv(variable.name);
    fmt::print("  {:<20}{}\n", variable.name, value ? value : "(not set)");
  }
  for (const std::string& complaint : settings().complaints) fmt::print("  {}\n", complaint);
}

}  // namespace

translator::Target targetOfDevice(const std::string& choice) {
  const auto devices = vulkan::physicalDevices();
  const Settings choosing{.device = choice};
  for (size_t index = 0; index < devices.size(); ++index) {
    if (devices[index].usable() && choosing.selects(index, devices[index].properties.deviceName)) {
      return vulkan::Device::open(devices[index]).target();
    }
  }
  throw std::runtime_error(
      fmt::format("no usable Vulkan device matches '{}'; `scoria info` lists them", choice));
}

bool printInfo() {
  fmt::print("Scoria {}\n", SCORIA_VERSION);
  const auto devices = vulkan::physicalDevices();
  if (devices.empty()) {
    const std::string& problem = vulkan::instanceProblem();
    fmt::print("\nNo Vulkan device: {}\n",
               problem.empty() ? "no installed Vulkan driver offers one" : problem);
  }
  bool anyUsable = false;
  for (size_t index = 0; index < devices.size(); ++index) anyUsable |= printDevice(index, devices[index]);
  fmt::print("\n");
  printCache();
  printSettings();
  return anyUsable;
}

}  // namespace scoria::cli
