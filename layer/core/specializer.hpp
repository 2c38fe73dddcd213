#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace scoria::core {

/// Notices the specialisation constants that a kernel's launches keep repeating, and has a pipeline made for
/// them in the background. Safe from any thread.
class Specializer {
 public:
  static constexpr unsigned launchesBeforeBuilding = 4;
  static constexpr size_t mostBuilt = 8;

  enum class Step : uint8_t { UseGeneral, Build, UseSpecial };

  /// Counts a launch. After Build, the caller must see to it that `markBuilt` is called if the build
  /// succeeds.
  Step observe(std::span<const uint32_t> constants);
  void markBuilt(std::span<const uint32_t> constants);

  /// Runs a build on a thread that all kernels share, and for which the process waits when it exits.
  static void buildInBackground(std::function<void()> build);

 private:
  struct Entry {
    std::vector<uint32_t> constants;
    unsigned launches = 0;
    bool isBuilt = false;
  };

  std::mutex mutex_;
  std::vector<Entry> chosen_;
  std::vector<Entry> recent_;  ///< The oldest first.
};

}  // namespace scoria::core
