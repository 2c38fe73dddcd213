#pragma once

// Coarse-grained shared virtual memory. An allocation is an internal Buffer whose host pointer is its address
// on the device, so it is mapped, copied and filled as any buffer with CL_MEM_USE_HOST_PTR is.

#include <functional>
#include <vector>

#include "layer/core/buffer.hpp"
#include "layer/core/queue.hpp"

namespace scoria::core {

/// Two devices would give one allocation two addresses, so only the platform's first can have SVM. The first
/// call for that one opens it, and tries an allocation.
bool hasSvm(Device& device);
/// Fails if none of the context's devices has SVM.
Device& svmDeviceOf(const Context& context);

/// A place in an allocation; false for any other memory.
struct SvmPlace {
  Buffer* allocation = nullptr;
  size_t offset = 0;

  explicit operator bool() const { return allocation != nullptr; }
};
SvmPlace findSvm(Context& context, const void* pointer);

/// `device` has SVM.
void* allocateSvm(Context& context, Device& device, cl_mem_flags flags, size_t size);
/// Fails unless the pointer is that of an allocation.
Buffer& svmAllocationAt(Context& context, const void* pointer);
/// Commands that use the allocation may be unfinished. One that has been freed already is left alone.
void freeSvm(Buffer& allocation);

void enqueueSvmFree(Queue& queue, const Request& request, std::vector<Ref<Buffer>> allocations);
/// A command that calls the application's function, on the thread of event callbacks, and ends when it
/// returns.
void enqueueCallback(Queue& queue, const Request& request, std::function<void()> callback);
/// A copy within the application's own memory.
void enqueueHostCopy(Queue& queue, const Request& request, const void* source, void* destination,
                     size_t size);

}  // namespace scoria::core
