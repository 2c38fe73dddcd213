#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace scoria::fuzz {

/// Generated kernels that clang has compiled for the host, without optimisation.
class HostProgram {
 public:
  /// Nothing if it does not compile.
  static std::optional<HostProgram> compile(const std::string& source);

  /// The output of the seed's kernel, with a thread for each work-item of a group. Each kernel can run once.
  std::vector<uint32_t> run(uint32_t seed) const;

 private:
  explicit HostProgram(std::shared_ptr<void> library) : library_(std::move(library)) {}

  std::shared_ptr<void> library_;
};

}  // namespace scoria::fuzz
