#pragma once

// The commands that move a buffer's content. Their arguments have been checked, and offsets count from the
// start of the buffer or sub-buffer that is named. An empty region makes a marker.

#include "layer/core/buffer.hpp"
#include "layer/core/queue.hpp"
#include "layer/vulkan/region.hpp"

namespace scoria::core {

using vulkan::Region;

void enqueueNothing(Queue& queue, const Request& request);

/// `owner` keeps the host's memory alive, where it is the driver's.
void enqueueRead(Queue& queue, const Request& request, Buffer& buffer, void* host, Region region,
                 const std::shared_ptr<std::byte>& owner = nullptr);
void enqueueWrite(Queue& queue, const Request& request, const void* host, Buffer& buffer, Region region,
                  std::shared_ptr<std::byte> owner = nullptr);
void enqueueCopy(Queue& queue, const Request& request, Buffer& source, Buffer& destination, Region region);
void enqueueFill(Queue& queue, const Request& request, Buffer& buffer, size_t offset, size_t size,
                 std::span<const std::byte> pattern);

void* enqueueMap(Queue& queue, const Request& request, Buffer& buffer, size_t offset, size_t size,
                 cl_map_flags flags);
/// Fails if `pointer` is not a mapping of the buffer.
void enqueueUnmap(Queue& queue, const Request& request, Buffer& buffer, const void* pointer);

void enqueueMigration(Queue& queue, const Request& request, std::vector<Ref<Memory>> objects,
                      cl_mem_migration_flags flags);

}  // namespace scoria::core
