#pragma once

#include <string>

#include "translator/reflection.hpp"
#include "translator/target.hpp"

namespace scoria::library {

/// All that a Vulkan host needs to run one translated kernel. docs/reflection.md describes each field.
std::string reflectionJson(const translator::KernelInfo& kernel, const translator::ProgramData& data,
                           const translator::Shader& shader, const translator::ShaderKey& key,
                           const translator::Target& target);

}  // namespace scoria::library
