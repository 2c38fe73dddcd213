#pragma once

// A Vulkan layer that makes calls fail when a test says so. Safe from any thread.

#include <cstdint>
#include <set>
#include <string>

#pragma GCC visibility push(default)
namespace scoria::test::faulty {

/// Before the first OpenCL call.
void enable();

struct Shortage {
  bool ofHostMemory = false;  ///< Or of the device's.
  /// Whether every later allocation fails too, so that no second try or fallback hides the first failure.
  bool lasts = false;
};

/// Until `relent`, each call that comes by a stack which has not failed before runs out of memory.
void starve(Shortage shortage);
/// Whether a call has failed since `starve`.
bool relent();
std::set<std::string> starvedFunctions();

/// From now on, the device has no more memory than this.
void limitMemory(uint64_t bytes);

/// From now on, submissions are accepted and never run.
void hang();

/// The ways in which a Vulkan driver may tell that commands will never run.
enum class Loss : uint8_t { None, OnSubmit, OnWait, LargestValue, WhileRecording };
void lose(Loss manner);

/// Before the first OpenCL call: the Vulkan driver reports another version.
void upgradeDriver();

}  // namespace scoria::test::faulty
#pragma GCC visibility pop
