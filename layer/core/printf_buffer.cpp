#include "layer/core/printf_buffer.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "layer/base/log.hpp"
#include "layer/core/printf_format.hpp"
#include "layer/vulkan/device.hpp"

namespace scoria::core {

using translator::printfHeaderBytes;

PrintfBuffer::PrintfBuffer(std::shared_ptr<Executable> executable, const KernelShader& shader)
    : executable_(std::move(executable)),
      shader_(&shader),
      dataAddress_(executable_->variables().address),
      buffer_(executable_->device().vulkan().createBuffer(printfHeaderBytes + printfCapacity,
                                                          vulkan::Placement::Host)) {
  const uint32_t header[] = {0, printfCapacity};
  static_assert(sizeof header == printfHeaderBytes);
  std::memcpy(buffer_->hostBytes(), header, sizeof header);
  buffer_->flush();
}

void PrintfBuffer::operator()() const noexcept {
  try {
    buffer_->invalidate();
    const auto* bytes = reinterpret_cast<const uint8_t*>(buffer_->hostBytes());
    uint32_t requested = 0;
    std::memcpy(&requested, bytes, sizeof requested);
    if (requested > printfCapacity)
      log(LogLevel::Warning, "a kernel printed more than the printf buffer holds");
    const std::string text =
        formatPrintfRecords({bytes + printfHeaderBytes, std::min(requested, printfCapacity)},
                            {shader_->reflection().printfCalls, executable_->data(), dataAddress_});
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  } catch (const std::exception& error) {
    log(LogLevel::Error, error.what());
  }
}

}  // namespace scoria::core
