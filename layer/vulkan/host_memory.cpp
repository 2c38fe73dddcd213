#include "layer/vulkan/host_memory.hpp"

#include <algorithm>
#include <new>

#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::vulkan {
namespace {

/// Beyond this many, writes are merged, which can only add waits.
constexpr size_t mostExpectedWrites = 64;

uintptr_t addressOf(const std::byte* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

std::shared_ptr<std::byte> HostMemory::allocate(uint64_t size) {
  // The application flushes nothing, so only coherent memory will do.
  if (const std::shared_ptr<Buffer> buffer = device_.bufferPool().tryTake(size, Placement::Host);
      buffer && buffer->coherent()) {
    const uintptr_t begin = addressOf(buffer->hostBytes());
    const std::lock_guard lock(mutex_);
    pinned_.erase(pinned_.lower_bound(begin), pinned_.lower_bound(begin + buffer->capacity()));
    pinned_.emplace(begin, buffer);
    return {buffer, buffer->hostBytes()};
  }
  static constexpr std::align_val_t alignment{Buffer::alignment};
  return {static_cast<std::byte*>(operator new(size, alignment)),
          [](std::byte* bytes) { operator delete(bytes, alignment); }};
}

void HostMemory::keepUntil(Ticket ticket, std::shared_ptr<std::byte> memory) {
  // The pool knows when commands are done with a pinned buffer.
  if (!pinnedAround({memory.get(), 1})) device_.stream().watch(ticket, [memory = std::move(memory)] {});
}

std::shared_ptr<Buffer> HostMemory::pinnedAround(Bytes range) {
  const uintptr_t begin = addressOf(range.data());
  const std::lock_guard lock(mutex_);
  auto entry = pinned_.upper_bound(begin);
  if (entry == pinned_.begin()) return nullptr;
  std::shared_ptr<Buffer> buffer = (--entry)->second.lock();
  return buffer && begin + range.size() <= entry->first + buffer->capacity() ? buffer : nullptr;
}

void HostMemory::forgetPastWrites() {
  std::erase_if(expected_,
                [&](const ExpectedWrite& write) { return device_.stream().hasRetired(write.ticket); });
}

void HostMemory::expectWrite(Bytes range, Ticket ticket) {
  const ExpectedWrite write{addressOf(range.data()), addressOf(range.data()) + range.size(), ticket};
  const std::lock_guard lock(mutex_);
  forgetPastWrites();
  if (expected_.size() < mostExpectedWrites) return expected_.push_back(write);
  ExpectedWrite& nearest = *std::ranges::min_element(expected_, {}, [&](const ExpectedWrite& other) {
    return std::max(other.end, write.end) - std::min(other.begin, write.begin) - (other.end - other.begin);
  });
  nearest = {std::min(nearest.begin, write.begin), std::max(nearest.end, write.end),
             std::max(nearest.ticket, ticket)};
}

void HostMemory::awaitWrites(Bytes range) {
  const uintptr_t begin = addressOf(range.data());
  Ticket ticket = 0;
  {
    const std::lock_guard lock(mutex_);
    forgetPastWrites();
    for (const ExpectedWrite& write : expected_) {
      if (write.begin < begin + range.size() && begin < write.end) ticket = std::max(ticket, write.ticket);
    }
  }
  device_.stream().wait(ticket);
}

}  // namespace scoria::vulkan
