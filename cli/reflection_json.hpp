#pragma once

#include <string>

#include "translator/reflection.hpp"
#include "translator/target.hpp"

namespace scoria::cli {

/// All that a Vulkan host needs to run one translated kernel. docs/cli.md describes each field.
std::string reflectionJson(const translator::KernelInfo& kernel, const translator::ProgramData& data,
                           const translator::Reflection& reflection, const translator::ShaderKey& key,
                           const translator::Target& target);

}  // namespace scoria::cli
