#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "translator/error.hpp"
#include "translator/reflection.hpp"
#include "translator/target.hpp"

namespace scoria::translator {

/// A specialisation constant of an OpenCL module, and the bits of a value for it.
struct Specialization {
  uint32_t id = 0;
  uint32_t size = 0;  ///< In bytes; 1 for a boolean.
  uint64_t bits = 0;
};

/// An OpenCL SPIR-V module, in either byte order.
struct Input {
  std::span<const uint32_t> spirv;
  std::span<const Specialization> specializations;
};

/// The build options that reach past the front end, and what the host asks for.
struct Options {
  bool optimize = true;                     ///< Cleared by -cl-opt-disable.
  bool relaxedMath = false;                 ///< -cl-fast-relaxed-math or -cl-unsafe-math-optimizations.
  bool denormalsAreZero = false;            ///< -cl-denorms-are-zero.
  bool correctlyRoundedDivideSqrt = false;  ///< -cl-fp32-correctly-rounded-divide-sqrt.
  bool checksBounds = false;                ///< Accesses outside their object are recorded, and not made.
  /// The host calls foldArrayLengths. Vulkan lets no specialisation constant size an aliased view of local
  /// memory, so without this a kernel that has a local argument gets no views.
  bool foldsArrayLengths = false;
};

/// The specialisation constants that a module declares, with their defaults. Throws Error when the words are
/// not a well-formed SPIR-V module.
std::vector<Specialization> findSpecializations(std::span<const uint32_t> spirv);

/// Linked OpenCL modules. Immutable, so any number of threads may translate its kernels at once.
class Program {
 public:
  /// Reads, links and checks the modules. Throws Error for all that would stop a kernel from being
  /// translated: a malformed or foreign module, recursion, an unresolved name, a feature that `target` lacks.
  Program(std::span<const Input> modules, const Options& options, const Target& target);
  ~Program();
  Program(Program&&) noexcept;
  Program& operator=(Program&&) noexcept;

  const std::vector<KernelInfo>& kernels() const;
  const ProgramData& data() const;

  /// Translates `kernels()[kernel]` and what it reaches.
  Shader translate(size_t kernel, const ShaderKey& key = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scoria::translator
