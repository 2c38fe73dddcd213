#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "layer/core/device.hpp"

namespace scoria::api {

inline constexpr cl_version platformVersion = CL_MAKE_VERSION(3, 1, 0);
cl_version deviceVersion(const core::Device& device);
/// As CL_PLATFORM_VERSION and CL_DEVICE_VERSION give it.
std::string versionText(cl_version version);

cl_name_version nameVersion(std::string_view name, uint32_t major, uint32_t minor);

/// Those of the host API that all of the devices have.
std::vector<cl_name_version> commonExtensions(std::span<core::Device* const> devices);
std::vector<cl_name_version> deviceExtensions(core::Device& device);
std::vector<cl_name_version> languageFeatures(const core::Device& device);

/// The names, separated by spaces.
std::string joinNames(std::span<const cl_name_version> items);

/// A function of an extension, or null.
void* extensionFunction(const char* name);

}  // namespace scoria::api
