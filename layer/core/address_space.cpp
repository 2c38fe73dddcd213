#include "layer/core/address_space.hpp"

#include "layer/core/buffer.hpp"

namespace scoria::core {

uint64_t AddressSpace::roomFor(uint64_t size, const Device& device) {
  return size < device.maxAllocationSize() ? size + 1 : size;
}

void AddressSpace::add(Device& device, Buffer& buffer) {
  const uint64_t begin = buffer.address(device);
  const uint64_t end = begin + buffer.size();
  const std::lock_guard lock(mutex_);
  entries_.erase(entries_.lower_bound({&device, begin}), entries_.lower_bound({&device, end}));
  entries_.insert({{&device, begin}, {&buffer, end, buffer.lifetime()}});
}

bool AddressSpace::remove(Device& device, Buffer& buffer) {
  const uint64_t begin = buffer.address(device);
  const std::lock_guard lock(mutex_);
  return entries_.erase({&device, begin}) != 0;
}

Buffer* AddressSpace::find(const Device& device, uint64_t address) const {
  const std::lock_guard lock(mutex_);
  const auto after = entries_.upper_bound({&device, address});
  if (after == entries_.begin()) return nullptr;
  const auto& [place, entry] = *std::prev(after);
  return place.first == &device && address <= entry.end && !entry.lifetime.expired() ? entry.buffer : nullptr;
}

std::vector<std::pair<uint64_t, uint64_t>> AddressSpace::spans(const Device& device) const {
  std::vector<std::pair<uint64_t, uint64_t>> alive;
  const std::lock_guard lock(mutex_);
  for (const auto& [place, entry] : entries_) {
    if (place.first == &device && !entry.lifetime.expired()) alive.emplace_back(place.second, entry.end);
  }
  return alive;
}

}  // namespace scoria::core
