#pragma once

#include <string>

#include "translator/target.hpp"

namespace scoria::cli {

/// Describes the Vulkan devices, the cache and the settings. Returns whether any device is usable.
bool printInfo();

/// The target of the first usable device with this index, or with this in its name. Throws if there is none.
translator::Target targetOfDevice(const std::string& choice);

}  // namespace scoria::cli
