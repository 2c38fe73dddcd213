#pragma once

// What SCORIA_CHECK tells the user. SCORIA_CHECK_FILE gets a line for each kernel and for each report.

#include <span>

#include "translator/fault_buffer.hpp"
#include "translator/reflection.hpp"

namespace scoria::core {

/// A launch that has finished.
struct CheckedLaunch {
  const translator::KernelInfo& kernel;
  const translator::Reflection& reflection;
  std::span<const translator::ValidRange> arguments;  ///< Empty for those that are no buffer.
  std::span<const translator::FaultRecord> records;
};

/// Writes the faults to standard error, but for those that this process has reported before.
void reportFaults(const CheckedLaunch& launch);

}  // namespace scoria::core
