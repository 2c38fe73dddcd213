#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "layer/vulkan/buffer.hpp"

namespace scoria::vulkan {

class Device;

/// What a device knows of the application's memory: which of it the device can reach, and which of it
/// commands have yet to write.
class HostMemory {
 public:
  using Bytes = std::span<const std::byte>;

  explicit HostMemory(Device& device) : device_(device) {}

  /// Memory for the application, aligned as a buffer is; where possible, pinned so that the device can reach
  /// it.
  std::shared_ptr<std::byte> allocate(uint64_t size);
  /// Keeps memory from `allocate` alive for a download, which may outlast its mapping.
  void keepUntil(Ticket ticket, std::shared_ptr<std::byte> memory);
  /// The buffer that holds all of a range, if `allocate` gave it out pinned.
  std::shared_ptr<Buffer> pinnedAround(Bytes range);

  /// Notes that a range will not have its content until a ticket retires.
  void expectWrite(Bytes range, Ticket ticket);
  /// Waits until every expected write to a range has happened.
  void awaitWrites(Bytes range);

 private:
  struct ExpectedWrite {
    uintptr_t begin;
    uintptr_t end;
    Ticket ticket;
  };

  void forgetPastWrites();

  Device& device_;
  std::mutex mutex_;
  std::map<uintptr_t, std::weak_ptr<Buffer>> pinned_;
  std::vector<ExpectedWrite> expected_;
};

}  // namespace scoria::vulkan
