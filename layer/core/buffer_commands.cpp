#include "layer/core/buffer_commands.hpp"

#include "layer/core/host_commands.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"
#include "layer/vulkan/transfers.hpp"

namespace scoria::core {
namespace {

using Recorded = Queue::Recorded;
using vulkan::reading;
using vulkan::writing;

vulkan::Transfers& transfersOf(Device& device) { return device.vulkan().transfers(); }

/// The storage of a buffer of which `bytes` are about to be overwritten.
vulkan::Buffer& storageToWrite(Buffer& buffer, Device& device, size_t bytes) {
  if (bytes == buffer.size()) buffer.discardContent();
  return buffer.storageFor(device, writing);
}

void enqueueMapInPlace(Queue& queue, const Request& request, Buffer& buffer, const Buffer::Mapping& mapping) {
  queue.enqueue(request, [&device = queue.device(), buffer = Ref(buffer), mapping] {
    const vulkan::Access access = mapping.flags == CL_MAP_READ ? reading : writing;
    const vulkan::Ticket ticket =
        device.vulkan().stream().lastConflicting(buffer->storageFor(device, access), access);
    transfersOf(device).hostMemory().expectWrite({mapping.pointer, mapping.size}, ticket);
    return Recorded{ticket};
  });
}

}  // namespace

void enqueueNothing(Queue& queue, const Request& request) {
  queue.enqueue(request, [] { return Recorded{}; });
}

void enqueueRead(Queue& queue, const Request& request, Buffer& buffer, void* host, Region region,
                 const std::shared_ptr<std::byte>& owner) {
  if (region.extent.bytes() == 0) return enqueueNothing(queue, request);
  region.source.offset += buffer.origin();
  enqueueDownload(queue, request, host, region, owner,
                  [&device = queue.device(), buffer = Ref(buffer), host, region](HostUse use) {
                    return transfersOf(device).download(buffer->storageFor(device, reading), host, region,
                                                        use);
                  });
}

void enqueueWrite(Queue& queue, const Request& request, const void* host, Buffer& buffer, Region region,
                  std::shared_ptr<std::byte> owner) {
  if (region.extent.bytes() == 0) return enqueueNothing(queue, request);
  region.destination.offset += buffer.origin();
  enqueueUpload(queue, request, region, std::move(owner),
                [&device = queue.device(), buffer = Ref(buffer), host, region](HostUse use) {
                  return transfersOf(device).upload(
                      host, storageToWrite(*buffer, device, region.extent.bytes()), region, use);
                });
}

void enqueueCopy(Queue& queue, const Request& request, Buffer& source, Buffer& destination, Region region) {
  if (region.extent.bytes() == 0) return enqueueNothing(queue, request);
  region.source.offset += source.origin();
  region.destination.offset += destination.origin();
  require(!source.overlaps(destination) || !region.overlapsItself(), CL_MEM_COPY_OVERLAP,
          "the source and the destination overlap");
  const MemoryUse operands[] = {{&source, reading}, {&destination, writing}};
  queue.enqueue(request.moving(region.extent.bytes(), operands),
                [&device = queue.device(), source = Ref(source), destination = Ref(destination), region] {
                  vulkan::Buffer& from = source->storageFor(device, reading);
                  vulkan::Buffer& to = storageToWrite(*destination, device, region.extent.bytes());
                  return Recorded{transfersOf(device).copier().copy(from, to, region)};
                });
}

void enqueueFill(Queue& queue, const Request& request, Buffer& buffer, size_t offset, size_t size,
                 std::span<const std::byte> pattern) {
  if (size == 0) return enqueueNothing(queue, request);
  const MemoryUse operand{&buffer, writing};
  queue.enqueue(
      request.moving(size, {&operand, 1}), [&device = queue.device(), buffer = Ref(buffer), offset, size,
                                            pattern = std::vector(pattern.begin(), pattern.end())] {
        vulkan::Buffer& storage = storageToWrite(*buffer, device, size);
        return Recorded{transfersOf(device).copier().fill(storage, buffer->origin() + offset, size, pattern)};
      });
}

void* enqueueMap(Queue& queue, const Request& request, Buffer& buffer, size_t offset, size_t size,
                 cl_map_flags flags) {
  const Buffer::Mapping mapping = buffer.addMapping(queue.device(), offset, size, flags);
  try {
    if (buffer.mapsInPlace()) {
      enqueueMapInPlace(queue, request, buffer, mapping);
    } else if (flags == CL_MAP_WRITE_INVALIDATE_REGION) {
      enqueueNothing(queue, request);
    } else {
      enqueueRead(queue, request, buffer, mapping.pointer, Region::linear(offset, 0, size), mapping.memory);
    }
  } catch (...) {
    buffer.removeMapping(mapping.pointer);
    throw;
  }
  return mapping.pointer;
}

void enqueueUnmap(Queue& queue, const Request& request, Buffer& buffer, const void* pointer) {
  buffer.unmap(pointer, [&](const Buffer::Mapping& mapping) {
    if (mapping.flags != CL_MAP_READ) {
      return enqueueWrite(queue, request, pointer, buffer, Region::linear(0, mapping.offset, mapping.size),
                          mapping.memory);
    }
    // Earlier commands may have yet to read the mapped memory.
    queue.enqueue(request, [buffer = Ref(buffer), owner = mapping.memory] { return Recorded{}; });
  });
}

void enqueueMigration(Queue& queue, const Request& request, std::vector<Ref<Memory>> objects,
                      cl_mem_migration_flags flags) {
  // Content comes to the host, and replaces undefined content, when a command needs it.
  if (flags != 0) return enqueueNothing(queue, request);
  queue.enqueue(request, [&device = queue.device(), objects = std::move(objects)] {
    vulkan::Ticket ticket = 0;
    for (const Ref<Memory>& object : objects) {
      ticket = std::max(ticket, object->acquire(device, reading).resource->lastUse().conflicting(reading));
    }
    return Recorded{ticket};
  });
}

}  // namespace scoria::core
