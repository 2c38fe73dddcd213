#pragma once

// What the commands that move any memory object's content to or from the host have in common. `owner` keeps
// the host's memory alive, where it is the driver's.

#include "layer/core/queue.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/transfers.hpp"

namespace scoria::core {

using HostUse = vulkan::Transfers::HostUse;

/// `download(hostUse)` records the transfer, which may use the host's memory until the ticket that it gives.
template <class Download>
void enqueueDownload(Queue& queue, const Request& request, void* host, const vulkan::Region& region,
                     const std::shared_ptr<std::byte>& owner, Download download) {
  vulkan::Transfers& transfers = queue.device().vulkan().transfers();
  const HostUse use = request.blocking ? HostUse::UntilAwaitedTicket : HostUse::UntilTicket;
  auto command = [&transfers, owner, use, download = std::move(download)] {
    const vulkan::Ticket ticket = download(use);
    if (owner) transfers.hostMemory().keepUntil(ticket, owner);
    return Queue::Recorded{ticket};
  };
  if (transfers.downloadIsLengthy(host, region)) {
    queue.enqueueLengthy(request.moving(region.extent.bytes()), std::move(command));
  } else {
    queue.enqueue(request.moving(region.extent.bytes()), std::move(command));
  }
}

/// `upload(hostUse)` records the transfer, and gives its ticket.
template <class Upload>
void enqueueUpload(Queue& queue, const Request& request, const vulkan::Region& region,
                   std::shared_ptr<std::byte> owner, Upload upload) {
  // A blocking write beyond this is waited for, or applications would time it as part of their next command.
  constexpr size_t briefBytes = 256 << 10;
  // Once the host's memory is free again, every later command finds the content in place.
  const bool seemsComplete = request.blocking && region.extent.bytes() <= briefBytes;
  queue.enqueue(request.moving(region.extent.bytes()),
                [use = request.blocking ? HostUse::UntilReturn : HostUse::UntilTicket, seemsComplete,
                 owner = std::move(owner),
                 upload = std::move(upload)] { return Queue::Recorded{upload(use), seemsComplete}; });
}

}  // namespace scoria::core
