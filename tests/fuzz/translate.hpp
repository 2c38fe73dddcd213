#pragma once

#include <algorithm>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "translator/ir/budget.hpp"
#include "translator/program.hpp"

namespace scoria::fuzz {

inline std::vector<uint32_t> wordsOf(std::span<const uint8_t> bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  std::copy_n(bytes.data(), words.size() * 4, reinterpret_cast<uint8_t*>(words.data()));
  return words;
}

/// A Vulkan driver may crash on a shader that is not valid.
inline void expectValid(const std::vector<uint32_t>& shader) {
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer([&](auto, auto, const auto&, const char* message) { complaint = message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  if (!tools.Validate(shader.data(), shader.size(), options))
    throw std::logic_error("the shader is not valid: " + complaint);
}

/// Any modules give either valid shaders or an Error that is their own fault. The bits of `variant` choose
/// the options, the launch and the device.
inline void translateAll(std::span<const translator::Input> inputs, uint32_t variant) {
  const auto has = [&](unsigned bit) { return (variant >> bit & 1) != 0; };
  const ir::Budget budget(256 << 20);  // What grows is refused before libFuzzer's own limit.
  try {
    for (const translator::Input& input : inputs) translator::findSpecializations(input.spirv);
    translator::Target target = has(2) ? translator::Target{} : translator::Target::desktop();
    if (!has(2) && has(5))
      target.set(translator::Feature::CpuLanes).set(translator::Feature::ExplicitLocalLayout);
    const translator::Program program(
        inputs,
        {.optimize = !has(6), .relaxedMath = has(0), .checksBounds = has(1), .foldsArrayLengths = true},
        target);
    const translator::ShaderKey key{.generalRange = has(3),
                                    .overlappingBuffers = has(3),
                                    .unalignedBuffers = has(7),
                                    .fixedArguments = has(4),
                                    .groupsInTurn = static_cast<uint8_t>(has(8) && !has(3) ? 4 : 1),
                                    .mergedRows = static_cast<uint8_t>(has(9) && !has(3) ? 4 : 1)};
    for (size_t kernel = 0; kernel < program.kernels().size(); ++kernel)
      expectValid(program.translate(kernel, key).spirv);
  } catch (const translator::Error& error) {
    if (std::string_view(error.what()).starts_with("internal error")) throw;
  }
}

}  // namespace scoria::fuzz
