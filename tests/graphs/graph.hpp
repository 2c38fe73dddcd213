#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/session.hpp"

namespace scoria::test {

/// What graphs share: a context of the first platform's first device, or of all its devices.
struct Stage {
  explicit Stage(bool allDevices);

  cl_platform_id platform;
  std::vector<cl_device_id> devices;
  bool hasSvm;  ///< On every device.
  Context context;
  Kernel mix, put, putIndirectly, paint;
};

/// Runs the graph that a seed stands for, and tells what it does in `story`. Throws at the first difference
/// from the model.
void runGraph(const Stage& stage, uint64_t seed, std::string& story);

}  // namespace scoria::test
