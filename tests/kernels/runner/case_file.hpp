#pragma once

// A kernel case: OpenCL C with a comment that says how to run it. docs/testing.md gives the format.

#include <map>

#include "tests/kernels/runner/values.hpp"
#include "tests/support/session.hpp"

namespace scoria::test {

struct CaseArgument {
  enum class Kind : uint8_t {
    Value,
    Buffer,
    Null,
    Image,
    Sampler
  };  ///< Null is a null buffer, or local memory.
  Kind kind = Kind::Value;
  Type type;
  std::vector<uint8_t> bytes;
  std::optional<Tolerance> tolerance;
  cl_image_format format{};
  cl_image_desc shape{};
  std::vector<cl_sampler_properties> sampler;
};

struct CaseTest {
  std::string name;
  std::string kernelName;
  Range range;
  std::map<cl_uint, CaseArgument> inputs;
  std::map<cl_uint, CaseArgument> outputs;
};

struct CaseFile {
  std::string source;
  std::string buildOptions;
  std::vector<std::string> requiredExtensions;
  bool expectBuildFailure = false;
  std::vector<std::string> expectedInLog;
  std::vector<CaseTest> tests;
};

/// Throws on anything that it does not understand, and on a case that would check nothing.
CaseFile parseCaseFile(std::string source);

}  // namespace scoria::test
