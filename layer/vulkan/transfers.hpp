#pragma once

#include "layer/vulkan/copier.hpp"
#include "layer/vulkan/host_copy.hpp"
#include "layer/vulkan/host_memory.hpp"

namespace scoria::vulkan {

/// Moves bytes between the host and Device buffers, in order with the stream's commands, by the cheapest
/// route: the host's own copy where it can reach the buffer, the device's own for pinned memory, a ride in
/// the open batch for a small transfer, and staging on several threads for a large one.
///
/// Each call gives the ticket at which the transfer is complete; zero if it is already.
class Transfers {
 public:
  /// When a call is to be done with the host's memory.
  enum class HostUse : uint8_t {
    UntilReturn,
    UntilTicket,
    UntilAwaitedTicket,  ///< The caller is about to wait for it, so the call may wait a little itself.
  };

  explicit Transfers(Device& device) : device_(device), copier_(device), hostMemory_(device) {}

  Ticket upload(const void* host, Buffer& buffer, const Region& region, HostUse use);
  Ticket download(Buffer& buffer, void* host, const Region& region, HostUse use);
  /// Whether `download` would keep the caller until the end, even if it need not.
  bool downloadIsLengthy(void* host, const Region& region);

  /// Has the host copy between `range`, in the application's memory, and unified memory that commands use
  /// until `busyUntil`, unless the device had better do it.
  bool tryInPlace(const std::byte* from, std::byte* to, const Region& region, HostMemory::Bytes range,
                  Ticket busyUntil);

  /// Gives the first `size` bytes of a buffer `content`, followed by zeros.
  void initialize(Buffer& buffer, uint64_t size, std::span<const uint8_t> content);

  Copier& copier() { return copier_; }
  HostMemory& hostMemory() { return hostMemory_; }

 private:
  Ticket copyNow(const std::byte* from, std::byte* to, const Region& region, Caching caching);
  Ticket uploadInBatch(const std::byte* host, Buffer& buffer, const Region& region);
  Ticket uploadInChunks(const std::byte* host, Buffer& buffer, const Region& region);
  Ticket downloadInBatch(Buffer& buffer, std::byte* host, const Region& region);
  void downloadInChunks(Buffer& buffer, std::byte* host, const Region& region);

  Device& device_;
  Copier copier_;
  HostMemory hostMemory_;
};

}  // namespace scoria::vulkan
