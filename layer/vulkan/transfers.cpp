#include "layer/vulkan/transfers.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/host_copy.hpp"
#include "layer/vulkan/recorder.hpp"

namespace scoria::vulkan {
namespace {

/// Up to this size, an upload is written into the command buffer itself.
constexpr uint64_t mostInlineBytes = 4 << 10;
/// Up to these sizes, the host copies through a window sooner than the device could be asked to.
constexpr uint64_t mostWindowReadBytes = 8 << 10;
constexpr uint64_t mostWindowWriteFromPinnedBytes = 64 << 10;
constexpr uint64_t largestChunk = 4 << 20;

bool isLarge(const Region& region) { return region.extent.bytes() >= sharedCopyBytes; }

/// A box in the application's memory, as it lies in the pinned buffer that holds it.
Layout within(const Buffer& pinned, const std::byte* host, Layout layout) {
  layout.offset = host + layout.offset - pinned.hostBytes();
  return layout;
}

/// The two halves of a copy that goes through staging memory, where it is packed at `offset`.
struct Staged {
  Region in;
  Region out;

  Staged(const Region& region, uint64_t offset)
      : in{region.extent, region.source, Layout::packed(region.extent, offset)},
        out{region.extent, in.destination, region.destination} {}
};

/// A large transfer, cut into chunks that pass through a ring of staging buffers: the host copies one while
/// the device copies others.
class Chunks {
 public:
  static constexpr uint64_t ringLength = 4;

  struct Slot {
    std::shared_ptr<Buffer> staging;
    Ticket ticket = 0;  ///< Of the device's copy.
  };

  Chunks(Device& device, const Region& region)
      : device_(device),
        chunkBytes_(std::clamp(std::bit_floor(region.extent.bytes() / 8), sharedCopyBytes, largestChunk)),
        pieces_(region, chunkBytes_) {}

  uint64_t size() const { return pieces_.size(); }
  Staged operator[](uint64_t index) const { return {pieces_[index], 0}; }

  Slot& slotFor(uint64_t index) {
    Slot& slot = ring_[index % ringLength];
    if (!slot.staging) slot.staging = device_.createBuffer(chunkBytes_, Placement::Host);
    return slot;
  }

 private:
  Device& device_;
  const uint64_t chunkBytes_;
  const Pieces pieces_;
  std::array<Slot, ringLength> ring_;
};

}  // namespace

Ticket Transfers::upload(const void* host, Buffer& buffer, const Region& requested, HostUse use) {
  Stream& stream = device_.stream();
  const auto* bytes = static_cast<const std::byte*>(host);
  Region region = requested.merged();
  const HostMemory::Bytes range = spanOf(bytes, region.source, region.extent);
  const Ticket busyUntil = stream.lastConflicting(buffer, writing);
  const bool windowIsOpen = buffer.window() && stream.hasRetired(busyUntil);

  if (const std::shared_ptr<Buffer> pinned = hostMemory_.pinnedAround(range)) {
    if (windowIsOpen && region.extent.bytes() <= mostWindowWriteFromPinnedBytes &&
        stream.hasRetired(pinned->lastUse().conflicting(reading))) {
      return copyNow(bytes, buffer.window(), region, Caching::BypassWrites);
    }
    region.source = within(*pinned, bytes, region.source);
    const Ticket ticket = copier_.copyOverBus(*pinned, buffer, region);
    if (use == HostUse::UntilReturn) stream.wait(ticket);
    return ticket;
  }
  hostMemory_.awaitWrites(range);
  if (buffer.hostBytes()) {
    if (range.data() == buffer.hostBytes() + region.destination.offset && region.extent.rows == 1) return 0;
    if (tryInPlace(bytes, buffer.hostBytes(), region, range, busyUntil)) return 0;
  }
  // Staging is quicker for large transfers, but its copies wait for all the commands before them.
  if (windowIsOpen && (!isLarge(region) || !stream.waitBriefly(stream.last())))
    return copyNow(bytes, buffer.window(), region, Caching::BypassWrites);
  return isLarge(region) ? uploadInChunks(bytes, buffer, region) : uploadInBatch(bytes, buffer, region);
}

Ticket Transfers::download(Buffer& buffer, void* host, const Region& requested, HostUse use) {
  Stream& stream = device_.stream();
  auto* bytes = static_cast<std::byte*>(host);
  Region region = requested.merged();
  const HostMemory::Bytes range = spanOf(bytes, region.destination, region.extent);
  const std::shared_ptr<Buffer> pinned = hostMemory_.pinnedAround(range);
  const Ticket readableAt =
      std::max(stream.lastConflicting(buffer, reading), pinned ? pinned->lastUse().conflicting(writing) : 0);
  const auto isReadable = [&] {
    return use == HostUse::UntilTicket ? stream.hasRetired(readableAt) : stream.waitBriefly(readableAt);
  };
  // Each row costs a trip over the bus.
  const bool suitsWindow =
      region.extent.bytes() == region.extent.width && region.extent.width <= mostWindowReadBytes;

  if (buffer.window() && suitsWindow && isReadable()) {
    hostMemory_.awaitWrites(range);
    return copyNow(buffer.window(), bytes, region, Caching::BypassReads);
  }
  if (buffer.hostBytes() && tryInPlace(buffer.hostBytes(), bytes, region, range, readableAt)) return 0;

  Ticket ticket = 0;
  if (pinned) {
    region.destination = within(*pinned, bytes, region.destination);
    ticket = copier_.copyOverBus(buffer, *pinned, region);
  } else if (isLarge(region)) {
    hostMemory_.awaitWrites(range);
    downloadInChunks(buffer, bytes, region);
  } else {
    ticket = downloadInBatch(buffer, bytes, region);
    if (use != HostUse::UntilReturn) hostMemory_.expectWrite(range, ticket);
  }
  if (use == HostUse::UntilReturn) stream.wait(ticket);
  return ticket;
}

bool Transfers::downloadIsLengthy(void* host, const Region& region) {
  return isLarge(region) &&
         !hostMemory_.pinnedAround(spanOf(static_cast<std::byte*>(host), region.destination, region.extent));
}

void Transfers::initialize(Buffer& buffer, uint64_t size, std::span<const uint8_t> content) {
  if (!content.empty())
    upload(content.data(), buffer, Region::linear(0, 0, content.size()), HostUse::UntilReturn);
  constexpr std::byte zero[1] = {};
  if (size > content.size()) copier_.fill(buffer, content.size(), size - content.size(), zero);
}

bool Transfers::tryInPlace(const std::byte* from, std::byte* to, const Region& region,
                           HostMemory::Bytes range, Ticket busyUntil) {
  // For a large transfer, waiting beats staging, which would copy twice with the same memory and cores.
  if (!(isLarge(region) || device_.stream().hasRetired(busyUntil)) || hostMemory_.pinnedAround(range))
    return false;
  hostMemory_.awaitWrites(range);
  device_.stream().wait(busyUntil);
  copyNow(from, to, region.merged(), cachingFor(region.extent.bytes()));
  return true;
}

Ticket Transfers::copyNow(const std::byte* from, std::byte* to, const Region& region, Caching caching) {
  device_.stream().awaitTimestamps();
  copyOnHost(from, to, region, caching);
  return 0;
}

Ticket Transfers::uploadInBatch(const std::byte* host, Buffer& buffer, const Region& region) {
  const uint64_t size = region.extent.bytes();
  const uint64_t offset = region.destination.offset;
  Recorder recorder(device_.stream());
  if (size == region.extent.width && size <= mostInlineBytes && (offset | size) % 4 == 0) {
    const Use use{&buffer, writing, offset, offset + size};
    device_.calls().vkCmdUpdateBuffer(recorder.transfer({&use, 1}, size), buffer.handle(), offset, size,
                                      host + region.source.offset);
  } else {
    const Recorder::Scratch scratch = recorder.scratch(size, Placement::Host);
    const Staged staged(region, scratch.offset);
    copyOnHost(host, scratch.buffer.hostBytes(), staged.in);
    scratch.buffer.flush(scratch.offset, size);
    copier_.copy(recorder, scratch.buffer, buffer, staged.out, Copier::Scratch::Source);
  }
  return recorder.ticket();
}

Ticket Transfers::downloadInBatch(Buffer& buffer, std::byte* host, const Region& region) {
  Recorder recorder(device_.stream());
  const Recorder::Scratch scratch = recorder.scratch(region.extent.bytes(), Placement::Host);
  const Staged staged(region, scratch.offset);
  copier_.copy(recorder, buffer, scratch.buffer, staged.in, Copier::Scratch::Destination);
  recorder.hostStep([scratch, out = staged.out, host] {
    scratch.buffer.invalidate(scratch.offset, out.extent.bytes());
    copyOnHost(scratch.buffer.hostBytes(), host, out);
  });
  return recorder.ticket();
}

Ticket Transfers::uploadInChunks(const std::byte* host, Buffer& buffer, const Region& region) {
  Stream& stream = device_.stream();
  stream.awaitTimestamps();
  Chunks chunks(device_, region);
  for (uint64_t index = 0; index < chunks.size(); ++index) {
    auto& [staging, ticket] = chunks.slotFor(index);
    stream.wait(ticket);
    copyOnHost(host, staging->hostBytes(), chunks[index].in);
    staging->flush();
    ticket = copier_.copy(*staging, buffer, chunks[index].out);
    stream.flush(ticket);
  }
  return buffer.lastUse().conflicting(reading);
}

void Transfers::downloadInChunks(Buffer& buffer, std::byte* host, const Region& region) {
  Stream& stream = device_.stream();
  Chunks chunks(device_, region);
  for (uint64_t index = 0, requested = 0; index < chunks.size(); ++index) {
    for (; requested < std::min(index + Chunks::ringLength, chunks.size()); ++requested) {
      auto& [staging, ticket] = chunks.slotFor(requested);
      ticket = copier_.copy(buffer, *staging, chunks[requested].in);
      stream.flush(ticket);
    }
    const auto& [staging, ticket] = chunks.slotFor(index);
    stream.wait(ticket);
    staging->invalidate();
    copyOnHost(staging->hostBytes(), host, chunks[index].out, cachingFor(region.extent.bytes()));
  }
}

}  // namespace scoria::vulkan
