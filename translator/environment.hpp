#pragma once

// What the OpenCL SPIR-V modules that are given to the translator may declare.

#include <cstdint>
#include <span>
#include <vector>

#include "translator/target.hpp"

namespace scoria::translator {

std::span<const char* const> supportedInstructionSets();
std::span<const char* const> supportedExtensions();
/// The spv::Capability values whose instructions work on `target`.
std::vector<uint32_t> supportedCapabilities(const Target& target);

}  // namespace scoria::translator
