#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace scoria::core {

class Buffer;
class Device;

/// The buffers of a context that the application may name by pointers. It keeps none of them alive.
class AddressSpace {
 public:
  /// The storage that such a buffer takes, so that a pointer just past its end is in no other.
  static uint64_t roomFor(uint64_t size, const Device& device);

  /// The buffer is no view.
  void add(Device& device, Buffer& buffer);
  /// False if it was not there.
  bool remove(Device& device, Buffer& buffer);
  /// The buffer that an address is in, or just past; or null.
  Buffer* find(const Device& device, uint64_t address) const;
  /// Where each buffer starts and ends on a device.
  std::vector<std::pair<uint64_t, uint64_t>> spans(const Device& device) const;

 private:
  struct Entry {
    Buffer* buffer;
    uint64_t end;
    std::weak_ptr<const void> lifetime;
  };

  mutable std::mutex mutex_;
  /// A dead one stays until its place is taken.
  std::map<std::pair<const Device*, uint64_t>, Entry> entries_;
};

}  // namespace scoria::core
