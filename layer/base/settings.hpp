#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scoria {

enum class LogLevel : uint8_t { Off, Error, Warning, Info, Debug };
enum class DeviceType : uint8_t { Gpu, Cpu };

/// What the SCORIA_* variables say.
struct Settings {
  std::string device;                    ///< An index or part of a name; empty for every device.
  std::optional<DeviceType> deviceType;  ///< Reported in place of each device's own.
  LogLevel log = LogLevel::Off;
  bool cache = true;
  std::string cacheDirectory;  ///< Empty when there is nowhere to keep a cache.
  uint64_t cacheBytes = uint64_t{1} << 30;
  std::string dumpDirectory;
  std::string traceFile;
  bool check = false;
  std::string checkFile;
  std::vector<std::string> disabled;
  std::vector<std::string> complaints;  ///< A sentence for each variable whose value was ignored.

  /// Whether SCORIA_DISABLE names the feature, or says "all".
  bool disables(std::string_view feature) const;
  /// Whether SCORIA_DEVICE lets this Vulkan device be offered.
  bool selects(size_t index, std::string_view name) const;
};

struct SettingVariable {
  const char* name;
  const char* values;
  const char* meaning;
  bool (*parse)(std::string_view value, Settings& settings);  ///< False for a value that it does not take.
};

std::span<const SettingVariable> settingVariables();

/// Reads the environment as it is now.
Settings readSettings();

/// The settings of this process, read on first use.
const Settings& settings();

}  // namespace scoria
