#include "layer/api/external_memory.hpp"

#include <algorithm>

#include "layer/api/handle_types.hpp"
#include "layer/api/request.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Memory;
using core::Queue;

namespace {

void handOver(cl_command_type type, cl_command_queue queueHandle, cl_uint count, const cl_mem* handles,
              cl_uint waitCount, const cl_event* waits, cl_event* event) {
  Queue& queue = checked<Queue>(queueHandle);
  require((count == 0) == (handles == nullptr), CL_INVALID_VALUE, "num_mem_objects and mem_objects disagree");
  std::vector<Memory*> objects;
  for (cl_mem handle : std::span(handles, count)) {
    Memory& memory = *objects.emplace_back(&checked<Memory>(handle));
    const std::span<core::Device* const> devices = core::importingDevices(memory);
    require(!devices.empty(), CL_INVALID_MEM_OBJECT,
            "a memory object was not created from an external handle");
    require(std::ranges::count(devices, &queue.device()) != 0, CL_INVALID_COMMAND_QUEUE,
            "a memory object was not imported for the queue's device");
    requireContext(queue, memory.context());
  }
  const bool acquires = type == CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR;
  core::enqueueHandover(queue, checkedRequest(queue, type, waitCount, waits, event), objects,
                        acquires ? vulkan::Handover::Acquire : vulkan::Handover::Release);
}

}  // namespace

std::optional<core::MemoryImport> api::checkedImport(const core::Context& context,
                                                     const PropertyList& properties, cl_mem_flags flags) {
  const std::optional<ExternalHandle> handle = checkedHandle(properties, memoryHandleTypes);
  const auto listed = properties.values(CL_MEM_DEVICE_HANDLE_LIST_KHR);
  require(!listed || (handle && !listed->empty()), CL_INVALID_PROPERTY,
          "CL_MEM_DEVICE_HANDLE_LIST_KHR needs a device, and an external memory handle");
  if (!handle) return std::nullopt;
  require(handle->file >= 0, CL_INVALID_VALUE, "the handle is not a file descriptor");
  require((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0,
          CL_INVALID_VALUE, "the flags of imported memory cannot ask for the host's");
  core::MemoryImport source{handle->type, handle->file, checkedDevices(listed, context)};
  for (const core::Device* device : source.devices) {
    require(core::canImportMemory(*device, source.type), CL_INVALID_DEVICE,
            "a device cannot import memory of this handle type");
  }
  return source;
}

cl_int clEnqueueAcquireExternalMemObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                             cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    handOver(CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR, queue, count, objects, waitCount, waits, event);
  });
}

cl_int clEnqueueReleaseExternalMemObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                             cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    handOver(CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, queue, count, objects, waitCount, waits, event);
  });
}
