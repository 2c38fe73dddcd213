#include "layer/core/buffer.hpp"

#include <algorithm>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"
#include "layer/vulkan/transfers.hpp"

namespace scoria::core {
namespace {

using HostUse = vulkan::Transfers::HostUse;

/// Content moves between devices through this much host memory at a time.
constexpr size_t migrationBytes = 32 << 20;

Memory::Description describeSubBuffer(const Buffer& parent, cl_mem_flags flags, size_t origin, size_t size) {
  auto* const host = static_cast<std::byte*>(parent.hostPointer());
  return {.flags = flags, .size = size, .hostPointer = host ? host + origin : nullptr};
}

}  // namespace

Buffer::Buffer(Context& context, Description description, const void* content)
    : Memory(context, std::move(description)), replicas_(context.devices().size()) {
  // It starts on the first device that can hold it, so that a lack of memory shows at once.
  const auto home = std::ranges::find_if(
      context.devices(), [&](const Device* device) { return size() <= device->maxAllocationSize(); });
  require(home != context.devices().end(), CL_INVALID_BUFFER_SIZE,
          "size exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  vulkan::Device& device = (*home)->vulkan();
  Replica& replica = replicas_[home - context.devices().begin()];
  replica = {createStorage(**home), content != nullptr};
  if (content) {
    device.transfers().upload(content, *replica.storage, vulkan::Region::linear(0, 0, size()),
                              HostUse::UntilReturn);
  }
}

Buffer::Buffer(Buffer& parent, cl_mem_flags flags, size_t origin, size_t size)
    : Buffer(parent, describeSubBuffer(parent, flags, origin, size), origin) {}

Buffer::Buffer(Buffer& parent, Description description, size_t origin)
    : Memory(parent.context(), std::move(description), &parent, parent.origin() + origin) {}

Buffer::Buffer(Context& context, Description description, Device& device,
               std::shared_ptr<vulkan::Buffer> storage)
    : Memory(context, std::move(description)), replicas_(context.devices().size()) {
  replicas_[context.indexOf(device)] = {std::move(storage), true};
}

Buffer::~Buffer() {
  // Commands do not keep a buffer alive, so only the callbacks could tell that it goes before they have
  // finished.
  if (!hasDestructorCallbacks()) return;
  Buffer& whole = root();
  for (size_t i = 0; i < whole.replicas_.size(); ++i) {
    std::unique_lock lock(whole.mutex_);
    const vulkan::Buffer* storage = whole.replicas_[i].storage.get();
    lock.unlock();
    vulkan::Stream& stream = context().devices()[i]->vulkan().stream();
    if (storage) stream.tryWait(stream.lastConflicting(*storage, vulkan::writing));
  }
}

std::shared_ptr<vulkan::Buffer> Buffer::createStorage(Device& device) const {
  return device.vulkan().createBuffer(role() == Role::Plain ? size() : AddressSpace::roomFor(size(), device));
}

Buffer::Replica& Buffer::replicaOn(Device& device) {
  Buffer& whole = root();
  if (whole.replicas_.size() == 1) return whole.replicas_.front();
  Replica& replica = whole.replicas_[context().indexOf(device)];
  const std::lock_guard lock(whole.mutex_);
  if (!replica.storage) replica.storage = whole.createStorage(device);
  return replica;
}

uint64_t Buffer::address(Device& device) { return replicaOn(device).storage->address() + origin(); }

vulkan::Use Buffer::acquire(Device& device, vulkan::Access access) {
  // A shader may store bytes at either end by changing their whole word.
  return {&storageFor(device, access), access, origin() / 4 * 4, (origin() + size() + 3) / 4 * 4};
}

vulkan::Ticket Buffer::publish(Device&) {
  // The same launch may have mirrored the content since `acquire`.
  advanceVersion();
  return 0;
}

vulkan::Buffer& Buffer::storageFor(Device& device, vulkan::Access access) {
  noteUse(access);
  Replica& replica = replicaOn(device);
  Buffer& whole = root();
  if (access.writes) advanceVersion();
  if (whole.replicas_.size() > 1 && access.any()) {
    if (!replica.current) whole.refresh(device, replica);
    for (Replica& other : whole.replicas_)
      other.current = &other == &replica || (other.current && !access.writes);
  }
  return *replica.storage;
}

void Buffer::refresh(Device& device, Replica& replica) {
  const auto source = std::ranges::find_if(replicas_, &Replica::current);
  if (source == replicas_.end()) return;
  vulkan::Transfers& from = context().devices()[source - replicas_.begin()]->vulkan().transfers();
  vulkan::Transfers& to = device.vulkan().transfers();
  const std::shared_ptr<std::byte> host = from.hostMemory().allocate(std::min(size(), migrationBytes));
  for (size_t offset = 0; offset < size(); offset += migrationBytes) {
    const size_t count = std::min(size() - offset, migrationBytes);
    from.download(*source->storage, host.get(), vulkan::Region::linear(offset, 0, count),
                  HostUse::UntilReturn);
    to.upload(host.get(), *replica.storage, vulkan::Region::linear(0, offset, count), HostUse::UntilReturn);
  }
}

void Buffer::discardContent() {
  // The rest of a sub-buffer's parent is still needed.
  if (replicas_.size() < 2) return;
  for (Replica& replica : replicas_) replica.current = false;
}

bool Buffer::mapsInPlace() {
  const std::vector<Replica>& replicas = root().replicas_;
  std::byte* const bytes = replicas.size() == 1 ? replicas.front().storage->hostBytes() : nullptr;
  return bytes && (!hostPointer() || hostPointer() == bytes + origin());
}

Buffer::Mapping Buffer::addMapping(Device& device, size_t offset, size_t size, cl_map_flags flags) {
  Mapping mapping{.offset = offset, .size = size, .flags = flags};
  if (hostPointer()) {
    mapping.pointer = static_cast<std::byte*>(hostPointer()) + offset;
  } else if (mapsInPlace()) {
    mapping.pointer = replicaOn(device).storage->hostBytes() + origin() + offset;
  } else {
    vulkan::HostMemory& hostMemory = device.vulkan().transfers().hostMemory();
    Buffer& whole = root();
    const std::lock_guard lock(whole.mutex_);
    // Pinning is slow, and a buffer that is mapped once tends to be mapped again.
    if (!whole.shadow_ && ((whole.flags() & CL_MEM_ALLOC_HOST_PTR) != 0 || size >= whole.size() / 2)) {
      whole.shadow_ = hostMemory.allocate(whole.size());
    }
    // Either way, the pointer is as well aligned as the offset.
    const size_t start = whole.shadow_ ? origin() + offset : offset % Device::bufferAlignment;
    mapping.memory = whole.shadow_ ? whole.shadow_ : hostMemory.allocate(start + size);
    mapping.pointer = mapping.memory.get() + start;
  }
  mappings_.add(mapping);
  return mapping;
}

}  // namespace scoria::core
