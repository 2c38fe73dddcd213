#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "layer/base/opencl.hpp"

namespace scoria::core {

/// What CL_PROGRAM_BINARIES holds: OpenCL SPIR-V, and nothing of any device. The members, in order, are the
/// layout of format version 1 (docs/binaries.md), which every later release must read.
struct ProgramBinary {
  /// The options that matter after the front end.
  enum Flag : uint32_t {
    Unoptimized = 1,
    RelaxedMath = 2,
    Ignored = 4,  ///< A binary may have it.
    DenormalsAreZero = 8,
    CorrectlyRoundedDivideSqrt = 16,
    UniformGroups = 32,
    AcceptsLinkOptions = 64,  ///< Clear only in a library made without -enable-link-options.
    ArgumentInfo = 128,
    KnownFlags = 255,
  };

  struct Specialization {
    uint32_t id = 0;
    uint32_t size = 0;
    uint64_t bits = 0;

    bool operator==(const Specialization&) const = default;
  };

  struct Module {
    uint32_t flags = 0;
    std::vector<Specialization> specializations;
    std::vector<uint32_t> spirv;

    bool operator==(const Module&) const = default;
  };

  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::vector<Module> modules;

  bool anyModuleHas(Flag flag) const;
  bool allModulesHave(Flag flag) const;

  bool operator==(const ProgramBinary&) const = default;
};

std::vector<uint8_t> encodeBinary(const ProgramBinary& binary);

/// Throws CL_INVALID_BINARY, with the reason.
ProgramBinary decodeBinary(std::span<const uint8_t> bytes);

}  // namespace scoria::core
