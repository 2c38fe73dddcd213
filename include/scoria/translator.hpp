#pragma once

// Scoria's translator: OpenCL kernels in, Vulkan compute shaders out. It needs C++17 and no GPU.

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scoria {

/// One OpenCL program, built for a target. Immutable: copies share it, and any thread may use it.
class [[gnu::visibility("default")]] Translator {
 public:
  /// What every failure throws. `what()` names the cause.
  class Error : public std::runtime_error {
   public:
    explicit Error(const std::string& cause, std::string log = {})
        : std::runtime_error(cause), log_(std::move(log)) {}
    /// The compiler's diagnostics, when OpenCL C did not compile.
    const std::string& log() const { return log_; }

   private:
    std::string log_;
  };

  struct Options {
    /// What diagnostics call the input. Quoted includes are sought beside it.
    std::string path = "<source>";
    /// clBuildProgram's options, a word each: {"-D", "TILE=16", "-cl-std=CL3.0"}.
    std::vector<std::string> buildOptions;
    /// "desktop", "vulkan1.2", "vulkan1.3" or "vulkan1.4", then any changes:
    /// ",+float64,-int8,subgroup-size=64".
    std::string target = "desktop";
    /// Allow a global offset, and a range cut into several dispatches.
    bool generalRange = false;
    /// Assume that no buffer argument that a kernel writes overlaps another.
    bool distinctBuffers = false;
  };

  struct Shader {
    std::vector<std::uint32_t> spirv;
    std::string reflection;  ///< JSON: all that a host needs to run the shader.
  };

  /// `input` is OpenCL C, OpenCL SPIR-V in either byte order, or SPIR-V assembly.
  Translator(std::string_view input, const Options& options);
  explicit Translator(std::string_view input);

  const std::vector<std::string>& kernels() const;
  /// The compiler's warnings.
  const std::string& log() const;
  /// The files that the source included.
  const std::vector<std::string>& includedFiles() const;

  Shader translate(std::string_view kernel) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace scoria
