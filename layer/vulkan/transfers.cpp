#include "layer/vulkan/transfers.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/thread.hpp"

namespace scoria::vulkan {
namespace {

/// Up to this size, an upload is written into the command buffer itself.
constexpr uint64_t mostInlineBytes = 4 << 10;
/// From this size on, a transfer is cut into chunks and shared among threads.
constexpr uint64_t largeBytes = 1 << 20;
constexpr uint64_t smallestChunk = 256 << 10;
constexpr uint64_t largestChunk = 4 << 20;

bool isLarge(const Region& region) { return region.extent.bytes() >= largeBytes; }

HostMemory::Bytes spanOf(const std::byte* host, const Layout& layout, const Extent& extent) {
  return {host + layout.offset, host + layout.end(extent)};
}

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

/// A large transfer, from which threads take chunks until none is left.
class Chunks {
 public:
  explicit Chunks(const Region& region)
      : chunkBytes_(std::clamp(std::bit_floor(region.extent.bytes() / (2 * laneCount())), smallestChunk,
                               largestChunk)),
        pieces_(region, chunkBytes_) {}

  uint64_t chunkBytes() const { return chunkBytes_; }

  std::optional<Region> take() {
    const uint64_t index = next_++;
    return index < pieces_.size() ? std::optional(pieces_[index]) : std::nullopt;
  }

  void share(const std::function<void()>& lane) const {
    runOnLanes(std::min<uint64_t>(pieces_.size() / 2, laneCount()), lane);
  }

 private:
  const uint64_t chunkBytes_;
  const Pieces pieces_;
  std::atomic<uint64_t> next_ = 0;
};

/// One of the two staging buffers of a lane: the host works on one while the device works on the other.
struct Slot {
  std::shared_ptr<Buffer> staging;
  Ticket ticket = 0;
  std::optional<Region> arriving;
};

}  // namespace

Ticket Transfers::upload(const void* host, Buffer& buffer, const Region& requested, HostUse use) {
  Stream& stream = device_.stream();
  const auto* bytes = static_cast<const std::byte*>(host);
  Region region = requested.merged();
  const HostMemory::Bytes range = spanOf(bytes, region.source, region.extent);

  if (const std::shared_ptr<Buffer> pinned = hostMemory_.pinnedAround(range)) {
    region.source = within(*pinned, bytes, region.source);
    const Ticket ticket = copier_.copy(*pinned, buffer, region);
    if (use == HostUse::UntilReturn) stream.wait(ticket);
    return ticket;
  }
  hostMemory_.awaitWrites(range);
  if (buffer.hostBytes()) {
    if (range.data() == buffer.hostBytes() + region.destination.offset && region.extent.rows == 1) return 0;
    const Ticket busyUntil = stream.lastConflicting(buffer, writing);
    // Staging would copy twice, with the same memory and cores.
    if (isLarge(region)) stream.wait(busyUntil);
    if (stream.hasRetired(busyUntil)) {
      copyOnHost(bytes, buffer.hostBytes(), region);
      return 0;
    }
  }
  return isLarge(region) ? uploadInChunks(bytes, buffer, region) : uploadInBatch(bytes, buffer, region);
}

Ticket Transfers::download(Buffer& buffer, void* host, const Region& requested, HostUse use) {
  Stream& stream = device_.stream();
  auto* bytes = static_cast<std::byte*>(host);
  Region region = requested.merged();
  const HostMemory::Bytes range = spanOf(bytes, region.destination, region.extent);
  const bool mayWait = use == HostUse::UntilReturn || isLarge(region);

  Ticket ticket = 0;
  if (const std::shared_ptr<Buffer> pinned = hostMemory_.pinnedAround(range)) {
    region.destination = within(*pinned, bytes, region.destination);
    ticket = copier_.copy(buffer, *pinned, region);
  } else if (buffer.hostBytes() && (mayWait || stream.hasRetired(stream.lastConflicting(buffer, reading)))) {
    hostMemory_.awaitWrites(range);
    stream.wait(stream.lastConflicting(buffer, reading));
    copyOnHost(buffer.hostBytes(), bytes, region);
  } else if (isLarge(region)) {
    hostMemory_.awaitWrites(range);
    downloadInChunks(buffer, bytes, region);
  } else {
    ticket = downloadInBatch(buffer, bytes, region);
    if (use == HostUse::UntilTicket) hostMemory_.expectWrite(range, ticket);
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

void Transfers::copyOnHost(const std::byte* from, std::byte* to, const Region& region) {
  device_.stream().awaitTimestamps();
  if (!isLarge(region)) return region.copy(from, to);
  Chunks chunks(region);
  chunks.share([&] {
    while (const std::optional<Region> chunk = chunks.take()) chunk->copy(from, to);
  });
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
    staged.in.copy(host, scratch.buffer.hostBytes());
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
    out.copy(scratch.buffer.hostBytes(), host);
  });
  return recorder.ticket();
}

Ticket Transfers::uploadInChunks(const std::byte* host, Buffer& buffer, const Region& region) {
  Stream& stream = device_.stream();
  stream.awaitTimestamps();
  Chunks chunks(region);
  chunks.share([&] {
    Slot slots[2];
    for (unsigned turn = 0; const std::optional<Region> chunk = chunks.take(); ++turn) {
      Slot& slot = slots[turn % 2];
      if (!slot.staging) slot.staging = device_.createBuffer(chunks.chunkBytes(), Placement::Host);
      stream.wait(slot.ticket);
      const Staged staged(*chunk, 0);
      staged.in.copy(host, slot.staging->hostBytes());
      slot.staging->flush();
      slot.ticket = copier_.copy(*slot.staging, buffer, staged.out);
      stream.flush(slot.ticket);
    }
  });
  return buffer.lastUse().conflicting(reading);
}

void Transfers::downloadInChunks(Buffer& buffer, std::byte* host, const Region& region) {
  Stream& stream = device_.stream();
  Chunks chunks(region);
  chunks.share([&] {
    const auto request = [&](Slot& slot) {
      slot.arriving = chunks.take();
      if (!slot.arriving) return;
      if (!slot.staging) slot.staging = device_.createBuffer(chunks.chunkBytes(), Placement::Host);
      slot.ticket = copier_.copy(buffer, *slot.staging, Staged(*slot.arriving, 0).in);
      stream.flush(slot.ticket);
    };
    Slot slots[2];
    for (Slot& slot : slots) request(slot);
    for (unsigned turn = 0; slots[turn % 2].arriving; ++turn) {
      Slot& slot = slots[turn % 2];
      stream.wait(slot.ticket);
      slot.staging->invalidate();
      Staged(*slot.arriving, 0).out.copy(slot.staging->hostBytes(), host);
      request(slot);
    }
  });
}

}  // namespace scoria::vulkan
