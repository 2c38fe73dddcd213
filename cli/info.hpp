#pragma once

namespace scoria::cli {

/// Describes the Vulkan devices, the cache and the settings. Returns whether any device is usable.
bool printInfo();

}  // namespace scoria::cli
