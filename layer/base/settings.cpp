#include "layer/base/settings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace scoria {
namespace {

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::optional<uint32_t> number(std::string_view text) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Sets `field` to the position of `value` among `names`.
template <class Value, auto field, const auto& names>
bool parseChoice(std::string_view value, Settings& settings) {
  const auto found = std::find(std::begin(names), std::end(names), lowered(value));
  if (found == std::end(names)) return false;
  settings.*field = static_cast<Value>(found - std::begin(names));
  return true;
}

template <auto field>
bool parseText(std::string_view value, Settings& settings) {
  settings.*field = value;
  return true;
}

/// The application may change its directory later.
template <auto field>
bool parsePath(std::string_view value, Settings& settings) {
  std::error_code error;
  settings.*field = std::filesystem::absolute(value, error);
  return !error;
}

bool parseCacheSize(std::string_view value, Settings& settings) {
  const uint64_t mebibytes = number(value).value_or(0);
  if (mebibytes != 0) settings.cacheBytes = mebibytes << 20;
  return mebibytes != 0;
}

bool parseDisabled(std::string_view value, Settings& settings) {
  for (size_t start = 0; start < value.size();) {
    const size_t end = std::min(value.find_first_of(", ", start), value.size());
    if (end > start) settings.disabled.push_back(lowered(value.substr(start, end - start)));
    start = end + 1;
  }
  return true;
}

constexpr std::string_view deviceTypes[] = {"gpu", "cpu"};
constexpr std::string_view logLevels[] = {"off", "error", "warning", "info", "debug"};
constexpr std::string_view switches[] = {"0", "1"};

constexpr SettingVariable variables[] = {
    {"SCORIA_DEVICE", "an index or part of a name", "offer only these Vulkan devices",
     parseText<&Settings::device>},
    {"SCORIA_DEVICE_TYPE", "gpu or cpu", "the type that every device reports",
     parseChoice<DeviceType, &Settings::deviceType, deviceTypes>},
    {"SCORIA_LOG", "off, error, warning, info or debug", "what is written to standard error",
     parseChoice<LogLevel, &Settings::log, logLevels>},
    {"SCORIA_CACHE", "0 or 1", "whether the disk cache is used",
     parseChoice<bool, &Settings::cache, switches>},
    {"SCORIA_CACHE_DIR", "a folder", "where the disk cache is kept", parsePath<&Settings::cacheDirectory>},
    {"SCORIA_CACHE_SIZE", "a positive number of MiB", "the most that the disk cache holds", parseCacheSize},
    {"SCORIA_DUMP", "a folder", "where sources, modules and shaders are saved",
     parsePath<&Settings::dumpDirectory>},
    {"SCORIA_TRACE", "a file", "where a timeline is appended", parseText<&Settings::traceFile>},
    {"SCORIA_CHECK", "0 or 1", "whether accesses out of bounds are reported and left out",
     parseChoice<bool, &Settings::check, switches>},
    {"SCORIA_CHECK_FILE", "a file", "where the kernels that were checked and their faults are listed",
     parsePath<&Settings::checkFile>},
    {"SCORIA_DISABLE", "names separated by commas, or all", "Vulkan features to treat as absent",
     parseDisabled},
};

/// Empty in a set-user-id program, whose environment belongs to someone less trusted.
std::string environment(const char* name) {
  const char* value = secure_getenv(name);
  return value ? value : "";
}

std::string defaultCacheDirectory() {
  if (const std::string caches = environment("XDG_CACHE_HOME"); caches.starts_with('/')) {
    return caches + "/scoria";
  }
  const std::string home = environment("HOME");
  return home.starts_with('/') ? home + "/.cache/scoria" : "";
}

}  // namespace

bool Settings::disables(std::string_view feature) const {
  return std::ranges::any_of(disabled,
                             [&](const std::string& name) { return name == feature || name == "all"; });
}

bool Settings::selects(size_t index, std::string_view name) const {
  const std::optional<uint32_t> wanted = number(device);
  // Larger numbers are model numbers, as in "4090".
  constexpr uint32_t largestIndex = 63;
  if (wanted && *wanted <= largestIndex) return *wanted == index;
  return lowered(name).find(lowered(device)) != std::string::npos;
}

std::span<const SettingVariable> settingVariables() { return variables; }

Settings readSettings() {
  Settings result;
  result.cacheDirectory = defaultCacheDirectory();
  for (const SettingVariable& variable : variables) {
    const std::string value = environment(variable.name);
    if (value.empty() || variable.parse(value, result)) continue;
    result.complaints.push_back(std::string(variable.name) + "=" + value + " is ignored: it takes " +
                                variable.values);
  }
  return result;
}

const Settings& settings() {
  // Never destroyed: other libraries may call the driver from their own destructors.
  static const Settings* const instance = [] {
    const auto* read = new Settings(readSettings());
    for (const std::string& complaint : read->complaints) {
      std::fprintf(stderr, "scoria: %s\n", complaint.c_str());
    }
    return read;
  }();
  return *instance;
}

}  // namespace scoria
