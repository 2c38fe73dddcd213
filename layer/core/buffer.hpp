#pragma once

#include <memory>

#include "layer/core/mappings.hpp"
#include "layer/core/memory.hpp"

namespace scoria::vulkan {
class Buffer;
}

namespace scoria::core {

/// A buffer or a sub-buffer.
class Buffer final : public Memory {
 public:
  /// A range that the application has mapped.
  struct Mapping {
    std::byte* pointer = nullptr;
    size_t offset = 0;
    size_t size = 0;
    cl_map_flags flags = 0;
    std::shared_ptr<std::byte> memory;  ///< Owns `pointer`, where it was allocated for mappings.
  };

  /// `content` may be null.
  Buffer(Context& context, Description description, const void* content);
  Buffer(Buffer& parent, cl_mem_flags flags, size_t origin, size_t size);
  Buffer(Buffer& parent, Description description, size_t origin);
  /// Over storage that was made for `device`.
  Buffer(Context& context, Description description, Device& device, std::shared_ptr<vulkan::Buffer> storage);
  ~Buffer() override;

  static bool isValid(cl_mem handle) {
    return Memory::isValid(handle) && static_cast<Memory*>(handle)->type() == CL_MEM_OBJECT_BUFFER;
  }

  Buffer& root() { return static_cast<Buffer&>(Memory::root()); }

  /// Where kernels on a device of the context find the first byte. It never changes.
  uint64_t address(Device& device);

  vulkan::Use acquire(Device& device, vulkan::Access access) override;
  vulkan::Ticket publish(Device& device) override;
  /// As `acquire`, giving the storage: this buffer's bytes start at `origin()` in it.
  vulkan::Buffer& storageFor(Device& device, vulkan::Access access);
  /// The next command will not need the present content.
  void discardContent();
  /// Changes whenever a command may write this buffer, its parent or a sibling.
  uint64_t version() { return root().version_.load(std::memory_order_relaxed); }

  /// Whether mappings point into the storage itself.
  bool mapsInPlace();
  /// Chooses the host memory for a mapping. The commands that map and unmap copy the content.
  Mapping addMapping(Device& device, size_t offset, size_t size, cl_map_flags flags);
  Mapping removeMapping(const void* pointer) { return mappings_.remove(pointer); }
  void unmap(const void* pointer, const auto& enqueue) { mappings_.unmap(pointer, enqueue); }
  cl_uint mapCount() const override { return mappings_.count(); }

 private:
  /// The content on one device of the context.
  struct Replica {
    std::shared_ptr<vulkan::Buffer> storage;
    bool current = false;
  };

  /// Writers that race need not both count.
  void advanceVersion() { root().version_.store(version() + 1, std::memory_order_relaxed); }
  std::shared_ptr<vulkan::Buffer> createStorage(Device& device) const;
  Replica& replicaOn(Device& device);
  void refresh(Device& device, Replica& replica);

  std::mutex mutex_;
  std::vector<Replica> replicas_;      ///< By device; empty in a sub-buffer.
  std::shared_ptr<std::byte> shadow_;  ///< Host memory for the whole buffer, kept from mapping to mapping.
  Mappings<Mapping> mappings_;
  std::atomic<uint64_t> version_ = 0;
};

}  // namespace scoria::core
