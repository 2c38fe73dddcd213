#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "translator/program.hpp"

namespace scoria::fuzz {

inline std::vector<uint32_t> wordsOf(std::span<const uint8_t> bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  std::copy_n(bytes.data(), words.size() * 4, reinterpret_cast<uint8_t*>(words.data()));
  return words;
}

/// Any modules give either shaders or an Error that is their own fault. The bits of `variant` choose the
/// options, the launch and the device.
inline void translateAll(std::span<const translator::Input> inputs, uint32_t variant) {
  const auto has = [&](unsigned bit) { return (variant >> bit & 1) != 0; };
  try {
    for (const translator::Input& input : inputs) translator::findSpecializations(input.spirv);
    const translator::Program program(inputs, {.relaxedMath = has(0), .checksBounds = has(1)},
                                      has(2) ? translator::Target{} : translator::Target::desktop());
    for (size_t kernel = 0; kernel < program.kernels().size(); ++kernel)
      program.translate(kernel,
                        {.generalRange = has(3), .overlappingBuffers = has(3), .fixedArguments = has(4)});
  } catch (const translator::Error& error) {
    if (std::string_view(error.what()).starts_with("internal error")) throw;
  }
}

}  // namespace scoria::fuzz
