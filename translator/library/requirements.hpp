#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include "translator/target.hpp"

namespace scoria::library {

/// What a host must enable on its Vulkan 1.2 device, by Vulkan's names.
struct Requirements {
  std::set<std::string_view> features;
  std::set<std::string_view> extensions;
};

/// Throws translator::Error if the shader needs something that `target` lacks.
Requirements requirementsOf(std::span<const uint32_t> shader, const translator::Target& target);

}  // namespace scoria::library
