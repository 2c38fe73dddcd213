#include "layer/core/svm.hpp"

#include <cstring>

#include "layer/core/buffer_commands.hpp"
#include "layer/core/internal_events.hpp"
#include "layer/core/platform.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/shared_buffer.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::core {

bool hasSvm(Device& device) {
  if (&device != Platform::instance().devices().front()) return false;
  static const bool works = [&] {
    device.open();
    return vulkan::createSharedBuffer(device.vulkan(), 1) != nullptr;
  }();
  return works;
}

Device& svmDeviceOf(const Context& context) {
  for (Device* device : context.devices()) {
    if (hasSvm(*device)) return *device;
  }
  fail(CL_INVALID_OPERATION, "no device of the context has shared virtual memory");
}

SvmPlace findSvm(Context& context, const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Buffer* const buffer = context.addresses().find(*Platform::instance().devices().front(), address);
  if (!buffer || buffer->role() != Memory::Role::Shared) return {};
  return {buffer, address - reinterpret_cast<uintptr_t>(buffer->hostPointer())};
}

void* allocateSvm(Context& context, Device& device, cl_mem_flags flags, size_t size) {
  std::shared_ptr<vulkan::Buffer> storage =
      vulkan::createSharedBuffer(device.vulkan(), AddressSpace::roomFor(size, device));
  require(storage != nullptr, CL_OUT_OF_HOST_MEMORY,
          "the process has other memory at every address that the device offered");
  void* const pointer = reinterpret_cast<void*>(storage->address());
  const Memory::Description description{.flags = flags | CL_MEM_USE_HOST_PTR,
                                        .size = size,
                                        .hostPointer = pointer,
                                        .role = Memory::Role::Shared};
  const Ref<Buffer> allocation = make<Buffer>(context, description, device, std::move(storage));
  context.addresses().add(device, *allocation);
  allocation->retain();
  return pointer;
}

Buffer& svmAllocationAt(Context& context, const void* pointer) {
  const SvmPlace place = findSvm(context, pointer);
  require(place && place.offset == 0, CL_INVALID_VALUE,
          "the pointer is not one that clSVMAlloc gave for this context, or it has been freed");
  return *place.allocation;
}

void freeSvm(Buffer& allocation) {
  Context& context = allocation.context();
  if (context.addresses().remove(svmDeviceOf(context), allocation)) allocation.release();
}

void enqueueSvmFree(Queue& queue, const Request& request, std::vector<Ref<Buffer>> allocations) {
  queue.enqueue(request, [allocations = std::move(allocations)] {
    for (const Ref<Buffer>& allocation : allocations) freeSvm(*allocation);
    return Queue::Recorded{};
  });
}

void enqueueCallback(Queue& queue, const Request& request, std::function<void()> callback) {
  struct Call {
    std::function<void()> callback;
    Ref<HostEvent> returned;
  };
  auto call = std::make_unique<Call>(Call{std::move(callback), make<HostEvent>(queue.context())});
  const Ref<Event> turn = enqueueTracked({.type = CL_COMMAND_MARKER, .waits = request.waits},
                                         [&](const Request& tracked) { enqueueNothing(queue, tracked); });
  const cl_event returned = call->returned->handle();
  enqueueNothing(queue, {.type = request.type, .waits = {&returned, 1}, .event = request.event});
  const auto run = [](cl_event, cl_int status, void* data) {
    const std::unique_ptr<Call> owned(static_cast<Call*>(data));
    if (status == CL_COMPLETE) owned->callback();
    owned->returned->finish(status);
  };
  turn->addCallback(CL_COMPLETE, run, call.release());
}

void enqueueHostCopy(Queue& queue, const Request& request, const void* source, void* destination,
                     size_t size) {
  queue.enqueueLengthy(request.moving(size),
                       [&stream = queue.device().vulkan().stream(), source, destination, size] {
                         // Earlier transfers may have yet to read or write either side.
                         stream.wait(stream.last());
                         std::memcpy(destination, source, size);
                         return Queue::Recorded{};
                       });
}

}  // namespace scoria::core
