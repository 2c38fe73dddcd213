#include "layer/api/memory.hpp"

#include <bit>

#include "layer/api/guard.hpp"
#include "layer/api/info.hpp"
#include "layer/core/buffer.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Buffer;
using core::Memory;

namespace {

constexpr cl_mem_flags kernelAccessFlags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags hostAccessFlags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags hostPointerFlags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void checkFlagBits(cl_mem_flags flags, cl_mem_flags allowed) {
  require((flags & ~allowed) == 0, CL_INVALID_VALUE, "flags has a bit that is not allowed here");
  require(std::popcount(flags & kernelAccessFlags) <= 1 && std::popcount(flags & hostAccessFlags) <= 1,
          CL_INVALID_VALUE, "flags has access bits that exclude each other");
}

core::Ref<Buffer> createBuffer(cl_context contextHandle, const cl_mem_properties* properties,
                               cl_mem_flags flags, size_t size, void* hostPointer) {
  core::Context& context = checked<core::Context>(contextHandle);
  require(!properties || *properties == 0, CL_INVALID_PROPERTY, "no buffer property is supported");
  Memory::Description description{.flags = checkedMemoryFlags(flags, hostPointer), .size = size};
  require(size != 0, CL_INVALID_BUFFER_SIZE, "size is 0");
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) description.hostPointer = hostPointer;
  if (properties) description.properties = {0};
  return core::make<Buffer>(context, std::move(description), hostPointer);
}

}  // namespace

void api::checkMemoryFlags(cl_mem_flags flags) {
  checkFlagBits(flags, kernelAccessFlags | hostAccessFlags | hostPointerFlags);
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & hostPointerFlags) == CL_MEM_USE_HOST_PTR,
          CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
}

cl_mem_flags api::checkedMemoryFlags(cl_mem_flags flags, const void* hostPointer) {
  checkMemoryFlags(flags);
  require(((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) == (hostPointer != nullptr),
          CL_INVALID_HOST_PTR, "host_ptr must be given exactly when flags say to use or copy it");
  return flags == 0 ? CL_MEM_READ_WRITE : flags;
}

cl_mem_flags api::checkedViewFlags(cl_mem_flags flags, const Memory& parent) {
  checkFlagBits(flags, kernelAccessFlags | hostAccessFlags);
  const cl_mem_flags inherited = parent.flags();
  const cl_mem_flags kernelLimit = inherited & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY);
  require(kernelLimit == 0 || (flags & kernelAccessFlags & ~kernelLimit) == 0, CL_INVALID_VALUE,
          "flags gives kernels an access that the parent denies");
  const cl_mem_flags hostLimit = inherited & hostAccessFlags;
  require(hostLimit == 0 || (flags & hostAccessFlags & ~(hostLimit | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_VALUE, "flags gives the host an access that the parent denies");
  for (const cl_mem_flags group : {kernelAccessFlags, hostAccessFlags, hostPointerFlags}) {
    if ((flags & group) == 0) flags |= inherited & group;
  }
  return flags;
}

void api::requireInside(const Memory& buffer, size_t offset, size_t size) {
  require(size <= buffer.size() && offset <= buffer.size() - size, CL_INVALID_VALUE,
          "the range is outside the buffer");
}

vulkan::Layout api::checkedHostLayout(const vulkan::Extent& extent, size_t rowPitch, size_t slicePitch,
                                      cl_int code) {
  if (rowPitch == 0) rowPitch = extent.width;
  require(rowPitch >= extent.width && rowPitch <= PTRDIFF_MAX / extent.rows, code,
          "the row pitch is less than a row, or more than memory can hold");
  if (slicePitch == 0) slicePitch = rowPitch * extent.rows;
  require(slicePitch >= rowPitch * extent.rows && slicePitch <= PTRDIFF_MAX / extent.slices, code,
          "the slice pitch is less than a slice, or more than memory can hold");
  return {0, rowPitch, slicePitch};
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* hostPointer, cl_int* code) {
  return guarded(code, [&] { return createBuffer(context, nullptr, flags, size, hostPointer); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* hostPointer, cl_int* code) {
  return guarded(code, [&] { return createBuffer(context, properties, flags, size, hostPointer); });
}

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info,
                         cl_int* code) {
  return guarded(code, [&] {
    Buffer& parent = checked<Buffer>(handle);
    require(!parent.parent(), CL_INVALID_MEM_OBJECT, "a sub-buffer cannot have sub-buffers");
    const cl_mem_flags viewFlags = checkedViewFlags(flags, parent);
    require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE,
            "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
    require(size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
    require(size <= parent.size() && origin <= parent.size() - size, CL_INVALID_VALUE,
            "the region is outside the buffer");
    require(origin % core::Device::bufferAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the region's origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");
    return core::make<Buffer>(parent, viewFlags, origin, size);
  });
}

cl_int clRetainMemObject(cl_mem handle) {
  return guarded([&] { checked<Memory>(handle).retain(); });
}

cl_int clReleaseMemObject(cl_mem handle) {
  return guarded([&] { checked<Memory>(handle).release(); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem handle, void(CL_CALLBACK* callback)(cl_mem, void*),
                                        void* userData) {
  return guarded([&] {
    Memory& memory = checked<Memory>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    memory.addDestructorCallback({callback, userData});
  });
}

cl_int clGetMemObjectInfo(cl_mem handle, cl_mem_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    Memory& memory = checked<Memory>(handle);
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_MEM_TYPE: return reply.value<cl_mem_object_type>(memory.type());
      case CL_MEM_FLAGS: return reply.value<cl_mem_flags>(memory.flags());
      case CL_MEM_SIZE: return reply.value<size_t>(memory.size());
      case CL_MEM_HOST_PTR: return reply.value<void*>(memory.hostPointer());
      case CL_MEM_MAP_COUNT: return reply.value<cl_uint>(memory.mapCount());
      case CL_MEM_REFERENCE_COUNT: return reply.value<cl_uint>(memory.referenceCount());
      case CL_MEM_CONTEXT: return reply.value<cl_context>(memory.context().handle());
      case CL_MEM_ASSOCIATED_MEMOBJECT:
        return reply.value<cl_mem>(memory.parent() ? memory.parent()->handle() : nullptr);
      case CL_MEM_OFFSET: return reply.value<size_t>(memory.origin());
      case CL_MEM_USES_SVM_POINTER: return reply.value<cl_bool>(CL_FALSE);
      case CL_MEM_PROPERTIES: return reply.array(memory.properties());
      default: InfoReply::unknown();
    }
  });
}
