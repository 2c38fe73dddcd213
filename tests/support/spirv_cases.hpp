#pragma once

// OpenCL SPIR-V modules from fragments of assembly.

#include <cstdint>
#include <string>
#include <vector>

namespace scoria::test {

/// Assembles tests/data/spirv/frame.spvasm, the kernel `k(global uint* out, uint n)`, with `fragment` in it.
/// Each line of the fragment goes to the section in which its opcode belongs; code outside any function goes
/// into the kernel. Without `hasKernel` the kernel is no entry point.
std::vector<uint32_t> spirvWith(const std::string& fragment, bool hasKernel = true);

std::vector<uint32_t> assembleSpirv(const std::string& text);

struct SpirvCase {
  std::string name;
  std::string expected;
  std::string fragment;
};

/// The cases of a file in tests/data/spirv. Each starts with a line ";; name: expected".
std::vector<SpirvCase> spirvCases(const std::string& file);

}  // namespace scoria::test
