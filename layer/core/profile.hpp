#pragma once

// OpenCL's two profiles. A device that falls short of a limit of the full one has the embedded one.

#include <string>
#include <string_view>
#include <vector>

namespace scoria::vulkan {
struct PhysicalDevice;
}  // namespace scoria::vulkan

namespace scoria::core {

/// The limits that fall short, in words; empty for a device of the full profile.
std::string fullProfileShortfall(const vulkan::PhysicalDevice& device);

inline bool isEmbedded(const vulkan::PhysicalDevice& device) { return !fullProfileShortfall(device).empty(); }

constexpr std::string_view profileName(bool embedded) {
  return embedded ? "EMBEDDED_PROFILE" : "FULL_PROFILE";
}

/// What the full profile includes and the embedded one makes optional. Every device has these.
inline constexpr std::string_view embeddedExtensions[] = {"cles_khr_int64", "cles_khr_2d_image_array_writes"};

/// The compiler's arguments, with the macros of the device's profile before them.
std::vector<std::string> withProfileMacros(const vulkan::PhysicalDevice& device,
                                           std::vector<std::string> arguments);

}  // namespace scoria::core
