#include "layer/core/svm.hpp"

#include <bit>

#include "layer/api/memory.hpp"
#include "layer/api/request.hpp"
#include "layer/core/buffer_commands.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Queue;
using core::SvmPlace;
using vulkan::Region;

namespace {

Queue& checkedSvmQueue(cl_command_queue handle) {
  Queue& queue = checked<Queue>(handle);
  require(core::hasSvm(queue.device()), CL_INVALID_OPERATION, "the device has no shared virtual memory");
  return queue;
}

/// A range that is within one allocation, or starts in none.
SvmPlace checkedRange(const Queue& queue, const void* pointer, size_t size) {
  require(pointer != nullptr, CL_INVALID_VALUE, "a pointer is null");
  const SvmPlace place = core::findSvm(queue.context(), pointer);
  require(!place || size <= place.allocation->size() - place.offset, CL_INVALID_VALUE,
          "the range reaches past the end of its SVM allocation");
  return place;
}

SvmPlace checkedSvmRange(const Queue& queue, const void* pointer, size_t size) {
  const SvmPlace place = checkedRange(queue, pointer, size);
  require(place.allocation != nullptr, CL_INVALID_VALUE,
          "the pointer is not into an SVM allocation of the context");
  return place;
}

}  // namespace

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return guarded(nullptr, [&] {
    core::Context& context = checked<core::Context>(handle);
    core::Device& device = core::svmDeviceOf(context);
    require((flags & ~cl_svm_mem_flags{CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY}) == 0,
            CL_INVALID_VALUE, "flags may only give the kernels' access: SVM is coarse-grained");
    require(size != 0 && size <= device.maxAllocationSize(), CL_INVALID_BUFFER_SIZE,
            "size is 0, or exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    require(std::popcount(alignment) <= 1 && alignment <= core::Device::bufferAlignment, CL_INVALID_VALUE,
            "alignment must be 0, or a power of two up to 128");
    return core::allocateSvm(context, device, checkedMemoryFlags(flags, nullptr), size);
  });
}

void clSVMFree(cl_context handle, void* pointer) {
  guarded([&] {
    core::Context& context = checked<core::Context>(handle);
    if (pointer) core::freeSvm(core::svmAllocationAt(context, pointer));
  });
}

cl_int clEnqueueSVMFree(cl_command_queue queueHandle, cl_uint count, void* pointers[],
                        void(CL_CALLBACK* function)(cl_command_queue, cl_uint, void*[], void*),
                        void* userData, cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checkedSvmQueue(queueHandle);
    require((count == 0) == (pointers == nullptr), CL_INVALID_VALUE,
            "num_svm_pointers and svm_pointers disagree");
    const core::Request request = checkedRequest(queue, CL_COMMAND_SVM_FREE, waitCount, waits, event);
    if (function) {
      return core::enqueueCallback(queue, request,
                                   [=, list = std::vector(pointers, pointers + count)]() mutable {
                                     function(queueHandle, count, list.data(), userData);
                                   });
    }
    std::vector<core::Ref<core::Buffer>> allocations;
    for (void* pointer : std::span(pointers, count)) {
      if (pointer) allocations.emplace_back(core::svmAllocationAt(queue.context(), pointer));
    }
    core::enqueueSvmFree(queue, request, std::move(allocations));
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queueHandle, cl_bool blocking, void* destination,
                          const void* source, size_t size, cl_uint waitCount, const cl_event* waits,
                          cl_event* event) {
  return guarded([&] {
    Queue& queue = checkedSvmQueue(queueHandle);
    const SvmPlace from = checkedRange(queue, source, size);
    const SvmPlace to = checkedRange(queue, destination, size);
    const uintptr_t distance = reinterpret_cast<uintptr_t>(source) - reinterpret_cast<uintptr_t>(destination);
    require(std::min(distance, -distance) >= size, CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    const core::Request request =
        checkedRequest(queue, CL_COMMAND_SVM_MEMCPY, waitCount, waits, event, blocking);
    const Region region = Region::linear(from.offset, to.offset, size);
    if (from && to) return core::enqueueCopy(queue, request, *from.allocation, *to.allocation, region);
    if (from) return core::enqueueRead(queue, request, *from.allocation, destination, region);
    if (to) return core::enqueueWrite(queue, request, source, *to.allocation, region);
    core::enqueueHostCopy(queue, request, source, destination, size);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queueHandle, void* pointer, const void* pattern,
                           size_t patternSize, size_t size, cl_uint waitCount, const cl_event* waits,
                           cl_event* event) {
  return guarded([&] {
    Queue& queue = checkedSvmQueue(queueHandle);
    const auto [allocation, offset] = checkedSvmRange(queue, pointer, size);
    const std::span<const std::byte> bytes = checkedPattern(pattern, patternSize, offset, size);
    core::enqueueFill(queue, checkedRequest(queue, CL_COMMAND_SVM_MEMFILL, waitCount, waits, event),
                      *allocation, offset, size, bytes);
  });
}

cl_int clEnqueueSVMMap(cl_command_queue queueHandle, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checkedSvmQueue(queueHandle);
    const auto [allocation, offset] = checkedSvmRange(queue, pointer, size);
    require(size != 0, CL_INVALID_VALUE, "size is 0");
    requireMapAccess(*allocation, flags);
    core::enqueueMap(queue, checkedRequest(queue, CL_COMMAND_SVM_MAP, waitCount, waits, event, blocking),
                     *allocation, offset, size, flags);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queueHandle, void* pointer, cl_uint waitCount,
                         const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checkedSvmQueue(queueHandle);
    core::Buffer& allocation = *checkedSvmRange(queue, pointer, 0).allocation;
    const core::Request request = checkedRequest(queue, CL_COMMAND_SVM_UNMAP, waitCount, waits, event);
    // OpenCL has no error for this, and runtimes unmap an allocation once for each side of a copy within it.
    if (allocation.mapCount() == 0) return core::enqueueNothing(queue, request);
    core::enqueueUnmap(queue, request, allocation, pointer);
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queueHandle, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint waitCount,
                              const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checkedSvmQueue(queueHandle);
    require(count != 0 && pointers != nullptr, CL_INVALID_VALUE, "the list of pointers is empty");
    std::vector<core::Ref<core::Memory>> allocations;
    for (cl_uint i = 0; i < count; ++i)
      allocations.emplace_back(checkedSvmRange(queue, pointers[i], sizes ? sizes[i] : 0).allocation);
    checkMigrationFlags(flags);
    core::enqueueMigration(queue, checkedRequest(queue, CL_COMMAND_SVM_MIGRATE_MEM, waitCount, waits, event),
                           std::move(allocations), flags);
  });
}
