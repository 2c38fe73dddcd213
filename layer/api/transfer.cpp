#include "layer/api/memory.hpp"
#include "layer/api/request.hpp"
#include "layer/core/buffer_commands.hpp"
#include "layer/core/image_commands.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Buffer;
using core::Queue;
using vulkan::Extent;
using vulkan::Layout;
using vulkan::Region;

namespace {

/// The buffer of a command that moves bytes to or from `host`.
Buffer& checkedTransfer(const Queue& queue, cl_mem handle, const void* host, vulkan::Access access) {
  Buffer& buffer = checkedOperand<Buffer>(queue, handle);
  require(host != nullptr, CL_INVALID_VALUE, "ptr is null");
  requireHostAccess(buffer, access);
  return buffer;
}

/// `base + count * step`, which must fit.
size_t advance(size_t base, size_t count, size_t step) {
  size_t result = 0;
  require(!__builtin_mul_overflow(count, step, &result) && !__builtin_add_overflow(base, result, &result),
          CL_INVALID_VALUE, "the region is out of bounds");
  return result;
}

Extent checkedExtent(const size_t* region) {
  require(region != nullptr && region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE,
          "the region is null or empty");
  return {region[0], region[1], region[2]};
}

/// Where a box lies in memory of `size` bytes.
Layout checkedLayout(const Extent& extent, const size_t* origin, size_t rowPitch, size_t slicePitch,
                     size_t size = SIZE_MAX) {
  require(origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  if (rowPitch == 0) rowPitch = extent.width;
  require(rowPitch >= extent.width, CL_INVALID_VALUE, "a row pitch is less than the region's width");
  const size_t sliceBytes = advance(0, extent.rows, rowPitch);
  if (slicePitch == 0) slicePitch = sliceBytes;
  require(slicePitch >= sliceBytes && slicePitch % rowPitch == 0, CL_INVALID_VALUE,
          "a slice pitch must be a multiple of its row pitch that holds the region's rows");

  const size_t offset = advance(advance(origin[0], origin[1], rowPitch), origin[2], slicePitch);
  const size_t lastRow = advance(advance(offset, extent.rows - 1, rowPitch), extent.slices - 1, slicePitch);
  require(advance(lastRow, 1, extent.width) <= size, CL_INVALID_VALUE, "the region is outside the buffer");
  return {offset, rowPitch, slicePitch};
}

}  // namespace

cl_int clEnqueueReadBuffer(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking, size_t offset,
                           size_t size, void* host, cl_uint waitCount, const cl_event* waits,
                           cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedTransfer(queue, handle, host, vulkan::reading);
    requireInside(buffer, offset, size);
    core::enqueueRead(queue, checkedRequest(queue, CL_COMMAND_READ_BUFFER, waitCount, waits, event, blocking),
                      buffer, host, Region::linear(offset, 0, size));
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking, size_t offset,
                            size_t size, const void* host, cl_uint waitCount, const cl_event* waits,
                            cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedTransfer(queue, handle, host, vulkan::writing);
    requireInside(buffer, offset, size);
    core::enqueueWrite(queue,
                       checkedRequest(queue, CL_COMMAND_WRITE_BUFFER, waitCount, waits, event, blocking),
                       host, buffer, Region::linear(0, offset, size));
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queueHandle, cl_mem sourceHandle, cl_mem destinationHandle,
                           size_t sourceOffset, size_t destinationOffset, size_t size, cl_uint waitCount,
                           const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& source = checkedOperand<Buffer>(queue, sourceHandle);
    Buffer& destination = checkedOperand<Buffer>(queue, destinationHandle);
    requireInside(source, sourceOffset, size);
    requireInside(destination, destinationOffset, size);
    core::enqueueCopy(queue, checkedRequest(queue, CL_COMMAND_COPY_BUFFER, waitCount, waits, event), source,
                      destination, Region::linear(sourceOffset, destinationOffset, size));
  });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking,
                               const size_t* bufferOrigin, const size_t* hostOrigin, const size_t* region,
                               size_t bufferRowPitch, size_t bufferSlicePitch, size_t hostRowPitch,
                               size_t hostSlicePitch, void* host, cl_uint waitCount, const cl_event* waits,
                               cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedTransfer(queue, handle, host, vulkan::reading);
    const Extent extent = checkedExtent(region);
    const Layout from = checkedLayout(extent, bufferOrigin, bufferRowPitch, bufferSlicePitch, buffer.size());
    const Layout to = checkedLayout(extent, hostOrigin, hostRowPitch, hostSlicePitch);
    core::enqueueRead(queue,
                      checkedRequest(queue, CL_COMMAND_READ_BUFFER_RECT, waitCount, waits, event, blocking),
                      buffer, host, {extent, from, to});
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking,
                                const size_t* bufferOrigin, const size_t* hostOrigin, const size_t* region,
                                size_t bufferRowPitch, size_t bufferSlicePitch, size_t hostRowPitch,
                                size_t hostSlicePitch, const void* host, cl_uint waitCount,
                                const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedTransfer(queue, handle, host, vulkan::writing);
    const Extent extent = checkedExtent(region);
    const Layout to = checkedLayout(extent, bufferOrigin, bufferRowPitch, bufferSlicePitch, buffer.size());
    const Layout from = checkedLayout(extent, hostOrigin, hostRowPitch, hostSlicePitch);
    core::enqueueWrite(queue,
                       checkedRequest(queue, CL_COMMAND_WRITE_BUFFER_RECT, waitCount, waits, event, blocking),
                       host, buffer, {extent, from, to});
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queueHandle, cl_mem sourceHandle, cl_mem destinationHandle,
                               const size_t* sourceOrigin, const size_t* destinationOrigin,
                               const size_t* region, size_t sourceRowPitch, size_t sourceSlicePitch,
                               size_t destinationRowPitch, size_t destinationSlicePitch, cl_uint waitCount,
                               const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& source = checkedOperand<Buffer>(queue, sourceHandle);
    Buffer& destination = checkedOperand<Buffer>(queue, destinationHandle);
    const Extent extent = checkedExtent(region);
    const Layout from = checkedLayout(extent, sourceOrigin, sourceRowPitch, sourceSlicePitch, source.size());
    const Layout to = checkedLayout(extent, destinationOrigin, destinationRowPitch, destinationSlicePitch,
                                    destination.size());
    require(&source != &destination || (from.rowPitch == to.rowPitch && from.slicePitch == to.slicePitch),
            CL_INVALID_VALUE, "within one buffer, the source and the destination must have the same pitches");
    core::enqueueCopy(queue, checkedRequest(queue, CL_COMMAND_COPY_BUFFER_RECT, waitCount, waits, event),
                      source, destination, {extent, from, to});
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queueHandle, cl_mem handle, const void* pattern,
                           size_t patternSize, size_t offset, size_t size, cl_uint waitCount,
                           const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedOperand<Buffer>(queue, handle);
    requireInside(buffer, offset, size);
    const std::span<const std::byte> bytes = checkedPattern(pattern, patternSize, offset, size);
    core::enqueueFill(queue, checkedRequest(queue, CL_COMMAND_FILL_BUFFER, waitCount, waits, event), buffer,
                      offset, size, bytes);
  });
}

void* clEnqueueMapBuffer(cl_command_queue queueHandle, cl_mem handle, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint waitCount, const cl_event* waits,
                         cl_event* event, cl_int* code) {
  return guarded(code, [&] {
    Queue& queue = checked<Queue>(queueHandle);
    Buffer& buffer = checkedOperand<Buffer>(queue, handle);
    requireInside(buffer, offset, size);
    require(size != 0, CL_INVALID_VALUE, "size is 0");
    requireMapAccess(buffer, flags);
    return core::enqueueMap(queue,
                            checkedRequest(queue, CL_COMMAND_MAP_BUFFER, waitCount, waits, event, blocking),
                            buffer, offset, size, flags);
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queueHandle, cl_mem handle, void* pointer, cl_uint waitCount,
                               const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    core::Memory& memory = checkedOperand<core::Memory>(queue, handle);
    const core::Request request = checkedRequest(queue, CL_COMMAND_UNMAP_MEM_OBJECT, waitCount, waits, event);
    if (memory.type() == CL_MEM_OBJECT_BUFFER) {
      core::enqueueUnmap(queue, request, static_cast<Buffer&>(memory), pointer);
    } else {
      core::enqueueUnmap(queue, request, static_cast<core::Image&>(memory), pointer);
    }
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queueHandle, cl_uint count, const cl_mem* handles,
                                  cl_mem_migration_flags flags, cl_uint waitCount, const cl_event* waits,
                                  cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    require(count != 0 && handles != nullptr, CL_INVALID_VALUE, "the list of memory objects is empty");
    std::vector<core::Ref<core::Memory>> objects;
    for (cl_mem handle : std::span(handles, count))
      objects.emplace_back(checkedOperand<core::Memory>(queue, handle));
    checkMigrationFlags(flags);
    core::enqueueMigration(queue,
                           checkedRequest(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, waitCount, waits, event),
                           std::move(objects), flags);
  });
}
