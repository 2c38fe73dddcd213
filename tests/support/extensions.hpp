#pragma once

#include "layer/api/recent_names.hpp"
#include "tests/support/session.hpp"

/// A function of an extension, where `platform` is in scope: `EXTENSION(clFinalizeCommandBufferKHR)(buffer)`.
#define EXTENSION(name) \
  reinterpret_cast<decltype(&name)>(clGetExtensionFunctionAddressForPlatform(platform, #name))
