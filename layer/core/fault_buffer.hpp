#pragma once

#include <memory>
#include <vector>

#include "layer/core/kernel.hpp"
#include "translator/fault_buffer.hpp"

namespace scoria::core {

/// The whole of the memory that a buffer argument points into, and how far into it the argument points.
struct ArgumentExtent {
  uint64_t size = 0;
  uint64_t offset = 0;
};
ArgumentExtent extentOf(const Kernel::Binding& binding, Device& device);

/// Where one launch under SCORIA_CHECK records the accesses that were out of bounds.
class FaultBuffer {
 public:
  FaultBuffer(const Kernel& kernel, const Kernel::Instance& instance,
              const translator::Reflection& reflection);

  vulkan::Buffer& buffer() const { return *buffer_; }

  /// Once the launch has finished: reports them.
  void operator()() const noexcept;

 private:
  Kernel::Instance instance_;  ///< Keeps the reflection alive.
  const translator::Reflection* reflection_;
  std::vector<translator::ValidRange> arguments_;
  std::shared_ptr<vulkan::Buffer> buffer_;
};

}  // namespace scoria::core
