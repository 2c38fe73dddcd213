#pragma once

// A Vulkan layer that makes calls fail when a test says so. Safe from any thread.

#include <cstdint>
#include <set>
#include <string>

#pragma GCC visibility push(default)
namespace scoria::test::faulty {

/// Before the first OpenCL call. The host cannot reach the memory of a discrete device.
void enable(bool isDiscrete = false);

struct Shortage {
  /// Vulkan's two kinds of memory, and what the driver takes with `new`.
  enum class Of : uint8_t { Device, Host, Heap } of = Of::Device;
  /// Whether every later allocation fails too, so that no second try or fallback hides the first failure.
  bool lasts = false;
};

/// Until `relent`, each call that comes by a stack which has not failed before runs out of memory.
void starve(Shortage shortage);
/// Whether a call has failed since `starve`.
bool relent();
std::set<std::string> starvedFunctions();
/// For the test program's `operator new`: whether to refuse this caller.
bool heapIsShortFor(void* caller);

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
