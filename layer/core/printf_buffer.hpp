#pragma once

#include <memory>

#include "layer/core/executable.hpp"

namespace scoria::core {

/// CL_DEVICE_PRINTF_BUFFER_SIZE: the bytes of records that one launch can leave.
inline constexpr uint32_t printfCapacity = 2U << 20;

/// Where one launch leaves its printf records.
class PrintfBuffer {
 public:
  PrintfBuffer(std::shared_ptr<Executable> executable, const KernelShader& shader);

  vulkan::Buffer& buffer() const { return *buffer_; }

  /// Once the launch has finished: writes its text to standard output, in one piece.
  void operator()() const noexcept;

 private:
  std::shared_ptr<Executable> executable_;
  const KernelShader* shader_;
  uint64_t dataAddress_;
  std::shared_ptr<vulkan::Buffer> buffer_;
};

}  // namespace scoria::core
