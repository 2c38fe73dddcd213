#include "layer/api/memory.hpp"

#include <bit>

#include "layer/api/external_memory.hpp"
#include "layer/api/guard.hpp"
#include "layer/api/info.hpp"
#include "layer/api/properties.hpp"
#include "layer/api/recent_names.hpp"
#include "layer/core/svm.hpp"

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

/// A buffer that uses an SVM pointer is a view of the allocation.
core::Ref<Buffer> createWithContent(core::Context& context, Memory::Description description, void* content) {
  const auto [allocation, offset] = content ? core::findSvm(context, content) : core::SvmPlace{};
  require(!allocation || description.size <= allocation->size() - offset, CL_INVALID_BUFFER_SIZE,
          "size reaches past the end of the SVM allocation that host_ptr is in");
  if (allocation && description.hostPointer)
    return core::make<Buffer>(*allocation, std::move(description), offset);
  return core::make<Buffer>(context, std::move(description), content);
}

std::vector<cl_mem_device_address_ext> deviceAddresses(Memory& memory) {
  const Memory& whole = memory.parent() ? *memory.parent() : memory;
  require(Buffer::isValid(memory.handle()) && whole.role() == Memory::Role::Addressed, CL_INVALID_OPERATION,
          "the memory object is not a buffer that was created with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
  std::vector<cl_mem_device_address_ext> addresses;
  for (core::Device* device : memory.context().devices())
    addresses.push_back(static_cast<Buffer&>(memory).address(*device));
  return addresses;
}

core::Ref<Buffer> createBuffer(cl_context contextHandle, const cl_mem_properties* properties,
                               cl_mem_flags flags, size_t size, void* hostPointer) {
  core::Context& context = checked<core::Context>(contextHandle);
  const PropertyList list(properties, CL_INVALID_PROPERTY,
                          {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                           CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR},
                          {CL_MEM_DEVICE_HANDLE_LIST_KHR});
  const std::optional<core::MemoryImport> source = checkedImport(context, list, flags);
  const cl_properties addressed = list.value(CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT).value_or(CL_FALSE);
  require(addressed <= CL_TRUE, CL_INVALID_PROPERTY, "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT is not a cl_bool");
  Memory::Description description{.flags = checkedMemoryFlags(flags, hostPointer),
                                  .size = size,
                                  .properties = list.copy(),
                                  .role = addressed ? Memory::Role::Addressed : Memory::Role::Plain};
  require(size != 0, CL_INVALID_BUFFER_SIZE, "size is 0");
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) description.hostPointer = hostPointer;
  core::Ref<Buffer> buffer = source ? core::importBuffer(context, std::move(description), *source)
                                    : createWithContent(context, std::move(description), hostPointer);
  if (addressed) {
    for (core::Device* device : context.devices()) context.addresses().add(*device, buffer->root());
  }
  return buffer;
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

std::span<const std::byte> api::checkedPattern(const void* pattern, size_t patternSize, size_t offset,
                                               size_t size) {
  constexpr size_t largestPattern = 128;
  require(pattern != nullptr && std::has_single_bit(patternSize) && patternSize <= largestPattern,
          CL_INVALID_VALUE, "the pattern must be given, and its size be a power of two up to 128");
  require((offset | size) % patternSize == 0, CL_INVALID_VALUE,
          "the start and the size must be multiples of pattern_size");
  return {static_cast<const std::byte*>(pattern), patternSize};
}

void api::checkMigrationFlags(cl_mem_migration_flags flags) {
  constexpr cl_mem_migration_flags known =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  require((flags & ~known) == 0, CL_INVALID_VALUE, "flags has an unknown bit");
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
  return guarded([&] {
    Memory& memory = checked<Memory>(handle);
    memory.prepareForRelease();
    memory.release();
  });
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
      case CL_MEM_OFFSET:
        return reply.value<size_t>(
            Buffer::isValid(handle) && memory.parent() ? memory.origin() - memory.parent()->origin() : 0);
      case CL_MEM_USES_SVM_POINTER: return reply.value<cl_bool>(memory.root().role() == Memory::Role::Shared);
      case CL_MEM_DEVICE_ADDRESS_EXT: return reply.array(deviceAddresses(memory));
      case CL_MEM_PROPERTIES: return reply.array(memory.properties());
      default: InfoReply::unknown();
    }
  });
}
