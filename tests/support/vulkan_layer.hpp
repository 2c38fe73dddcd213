#pragma once

// What the tests' Vulkan layers share. Each is a shared library that its test program links and controls by
// plain calls. It serves one Vulkan driver.

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <map>
#include <string_view>

namespace scoria::test::layer {

using Hooks = std::map<std::string_view, PFN_vkVoidFunction>;

/// Each layer defines this: its replacement for a function, or null.
PFN_vkVoidFunction hookFor(std::string_view name);

/// The function that a hook stands in front of.
PFN_vkVoidFunction next(const char* name);

/// Has the instances that this process creates from now on use the layer, above any other.
void enable();

}  // namespace scoria::test::layer

#define NEXT(name)                                                                                 \
  ([] {                                                                                            \
    static const auto function = reinterpret_cast<PFN_##name>(::scoria::test::layer::next(#name)); \
    return function;                                                                               \
  }())

/// An element of Hooks.
#define HOOK(name, ...) {#name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>(__VA_ARGS__))}
