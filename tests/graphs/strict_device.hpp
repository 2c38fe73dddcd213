#pragma once

// A Vulkan layer that takes the liberties which the specification gives a device and which lavapipe does not
// use. Nothing runs until the host waits for it, and then commands run in the most contrary order that their
// barriers allow, across batches too. So a missing barrier or wait gives a wrong result.

#include <cstdint>

#pragma GCC visibility push(default)
namespace scoria::test::strict {

struct Options {
  /// The host and the device see each other's writes only where they are flushed or invalidated.
  bool incoherent = false;
  /// Ignores one in so many barriers, to show that this is noticed. Zero ignores none.
  unsigned dropOneIn = 0;
};

/// Before the first OpenCL call.
void enable(const Options& options);

struct Counts {
  uint64_t commands = 0;
  uint64_t overtakers = 0;  ///< Commands that ran before one that was recorded earlier.
  uint64_t barriers = 0;
  uint64_t dropped = 0;
};
Counts counts();

}  // namespace scoria::test::strict
#pragma GCC visibility pop
