#include "layer/api/kernel.hpp"

#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"
#include "layer/core/image_arguments.hpp"
#include "layer/vulkan/physical_device.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Kernel;
using core::Program;
using translator::ArgumentKind;

namespace {

/// The object whose handle an argument's value is.
template <class T>
T& checkedObject(const Kernel& kernel, size_t size, const void* value) {
  typename T::Handle handle = nullptr;
  require(size == sizeof(void*), CL_INVALID_ARG_SIZE,
          "the argument is an object, so arg_size must be that of a handle");
  if (value) std::memcpy(static_cast<void*>(&handle), value, size);
  T& object = checked<T>(handle);
  require(&object.context() == &kernel.context(), CL_INVALID_CONTEXT,
          "the argument belongs to another context");
  return object;
}

core::Buffer* checkedBuffer(const Kernel& kernel, size_t size, const void* value) {
  constexpr void* null = nullptr;
  if (size == sizeof null && (!value || std::memcmp(value, static_cast<const void*>(&null), size) == 0))
    return nullptr;
  return &checkedObject<core::Buffer>(kernel, size, value);
}

core::Image& checkedImage(const Kernel& kernel, cl_uint index, size_t size, const void* value) {
  auto& image = checkedObject<core::Image>(kernel, size, value);
  const translator::ImageType& type = kernel.info().arguments[index].image;
  require(core::isOfType(image, type), CL_INVALID_MEM_OBJECT, "the image is not of the argument's type");
  require((image.flags() & (type.writable ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) == 0, CL_INVALID_ARG_VALUE,
          "the image's flags forbid what the argument's access qualifier allows");
  return image;
}

/// The device may be left out where there is no choice.
const Kernel::Instance& checkedInstance(const Kernel& kernel, cl_device_id handle) {
  const Program::Devices devices = kernel.program().devices();
  return kernel.instanceOn(!handle && devices.size() == 1 ? *devices.front() : checkedAmong(handle, devices));
}

size_t largestGroup(const Kernel::Instance& instance) {
  const size_t limit = instance.executable->device().rangeLimits().groupItems;
  const auto& required = instance.info().requiredGroupSize;
  return required ? std::min(limit, size_t{(*required)[0]} * (*required)[1] * (*required)[2]) : limit;
}

std::array<size_t, 3> requiredGroupSize(const Kernel::Instance& instance) {
  const auto [x, y, z] = instance.info().requiredGroupSize.value_or(core::GroupSize{});
  return {x, y, z};
}

cl_kernel_arg_address_qualifier addressQualifier(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::GlobalBuffer:
    case ArgumentKind::Image: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ArgumentKind::ConstantBuffer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ArgumentKind::LocalBuffer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier accessQualifier(std::string_view word) {
  if (word == "read_only") return CL_KERNEL_ARG_ACCESS_READ_ONLY;
  if (word == "write_only") return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  return word == "read_write" ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_NONE;
}

cl_kernel_arg_type_qualifier typeQualifiers(std::string_view words) {
  const auto bit = [&](std::string_view word, int value) {
    return words.find(word) == words.npos ? 0 : value;
  };
  return bit("const", CL_KERNEL_ARG_TYPE_CONST) | bit("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
         bit("volatile", CL_KERNEL_ARG_TYPE_VOLATILE);
}

/// The number of axes that a size of this many bytes has.
size_t checkedAxes(size_t bytes) {
  require(bytes != 0 && bytes <= 3 * sizeof(size_t) && bytes % sizeof(size_t) == 0, CL_INVALID_VALUE,
          "a group size is an array of one to three size_t");
  return bytes / sizeof(size_t);
}

size_t checkedGroupItems(size_t bytes, const void* sizes) {
  require(sizes != nullptr, CL_INVALID_VALUE, "input_value is null");
  size_t items = 1;
  for (const size_t length : std::span(static_cast<const size_t*>(sizes), checkedAxes(bytes)))
    items *= length;
  return items;
}

/// A group with that many sub-groups, or zeros if the kernel can have none with `axes` axes.
std::array<size_t, 3> groupWithSubgroups(const Kernel::Instance& instance, size_t count, size_t axes) {
  const core::Device& device = instance.executable->device();
  const size_t width = device.physical().target.subgroupSize;
  if (count == 0 || count > device.maxSubgroupCount()) return {};
  if (instance.info().requiredGroupSize) {
    const std::array<size_t, 3> required = requiredGroupSize(instance);
    const bool fits = std::all_of(required.begin() + axes, required.end(), [](size_t n) { return n == 1; });
    return fits && (largestGroup(instance) + width - 1) / width == count ? required : std::array<size_t, 3>{};
  }
  if (count * width > std::min<size_t>(largestGroup(instance), device.rangeLimits().groupSize[0])) return {};
  return {count * width, 1, 1};
}

}  // namespace

cl_kernel clCreateKernel(cl_program handle, const char* name, cl_int* codeOut) {
  return guarded(codeOut, [&] {
    Program& program = checked<Program>(handle);
    require(name != nullptr, CL_INVALID_VALUE, "kernel_name is null");
    program.buildLoadedExecutables();
    return core::make<Kernel>(program, name);
  });
}

cl_int clCreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel* destination,
                                cl_uint* countOut) {
  return guarded([&] {
    Program& program = checked<Program>(handle);
    program.buildLoadedExecutables();
    const auto executable = program.executables().front();
    std::vector<core::Ref<Kernel>> kernels;
    for (const translator::KernelInfo& info : executable->kernels()) {
      try {
        kernels.push_back(core::make<Kernel>(program, info.name));
      } catch (const Error& error) {
        // Those that differ between devices are left out.
        if (error.code() != CL_INVALID_KERNEL_DEFINITION) throw;
      }
    }
    require(!destination || capacity >= kernels.size(), CL_INVALID_VALUE, "num_kernels is too small");
    if (destination) std::ranges::transform(kernels, destination, &core::Ref<Kernel>::share);
    if (countOut) *countOut = kernels.size();
  });
}

cl_kernel clCloneKernel(cl_kernel handle, cl_int* codeOut) {
  return guarded(codeOut, [&] { return core::make<Kernel>(checked<Kernel>(handle)); });
}

cl_int clRetainKernel(cl_kernel handle) {
  return guarded([&] { checked<Kernel>(handle).retain(); });
}

cl_int clReleaseKernel(cl_kernel handle) {
  return guarded([&] { checked<Kernel>(handle).release(); });
}

void api::setArgument(Kernel& kernel, cl_uint index, size_t size, const void* value) {
  const Kernel::Binding& binding = checkedBinding(kernel, index);
  switch (binding.kind) {
    case ArgumentKind::Value:
      require(value != nullptr, CL_INVALID_ARG_VALUE, "the argument is a value, so arg_value cannot be null");
      if (size != binding.size) {
        fail(CL_INVALID_ARG_SIZE, "argument " + std::to_string(index) + " of " + kernel.info().name +
                                      " takes " + std::to_string(binding.size) + " bytes, not " +
                                      std::to_string(size));
      }
      return kernel.setValue(index, value);
    case ArgumentKind::GlobalBuffer:
    case ArgumentKind::ConstantBuffer: return kernel.setBuffer(index, checkedBuffer(kernel, size, value));
    case ArgumentKind::LocalBuffer:
      require(value == nullptr, CL_INVALID_ARG_VALUE, "the argument is local, so arg_value must be null");
      return kernel.setLocalSize(index, size);
    case ArgumentKind::Image: return kernel.setImage(index, checkedImage(kernel, index, size, value));
    case ArgumentKind::Sampler:
      return kernel.setSampler(index, checkedObject<core::Sampler>(kernel, size, value));
  }
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  return guarded([&] { setArgument(checked<Kernel>(handle), index, size, value); });
}

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t size, void* value, size_t* sizeOut) {
  return guarded([&] {
    const Kernel& kernel = checked<Kernel>(handle);
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_KERNEL_FUNCTION_NAME: return reply.text(kernel.info().name);
      case CL_KERNEL_NUM_ARGS: return reply.value<cl_uint>(kernel.bindings().size());
      case CL_KERNEL_REFERENCE_COUNT: return reply.value<cl_uint>(kernel.referenceCount());
      case CL_KERNEL_CONTEXT: return reply.value<cl_context>(kernel.context().handle());
      case CL_KERNEL_PROGRAM: return reply.value<cl_program>(kernel.program().handle());
      case CL_KERNEL_ATTRIBUTES:
        return reply.text(kernel.program().origin() == Program::Origin::Il ? "" : kernel.info().attributes);
      default: InfoReply::unknown();
    }
  });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t size, void* value,
                          size_t* sizeOut) {
  return guarded([&] {
    const Kernel& kernel = checked<Kernel>(handle);
    require(index < kernel.bindings().size(), CL_INVALID_ARG_INDEX, "the kernel has no such argument");
    const translator::Argument& argument = kernel.info().arguments[index];
    const auto& source = argument.source;
    require(kernel.hasArgumentInfo(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the program was built without -cl-kernel-arg-info");
    require(source.has_value(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the module does not describe its arguments");
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return reply.value<cl_kernel_arg_address_qualifier>(addressQualifier(argument.kind));
      case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return reply.value<cl_kernel_arg_access_qualifier>(accessQualifier(source->accessQualifier));
      case CL_KERNEL_ARG_TYPE_NAME: return reply.text(source->typeName);
      case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return reply.value<cl_kernel_arg_type_qualifier>(typeQualifiers(source->typeQualifiers));
      case CL_KERNEL_ARG_NAME: return reply.text(source->name);
      default: InfoReply::unknown();
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                                size_t size, void* value, size_t* sizeOut) {
  return guarded([&] {
    const Kernel& kernel = checked<Kernel>(handle);
    const Kernel::Instance& instance = checkedInstance(kernel, device);
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_KERNEL_WORK_GROUP_SIZE: return reply.value<size_t>(largestGroup(instance));
      case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return reply.array(requiredGroupSize(instance));
      case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return reply.value<size_t>(instance.executable->device().physical().target.subgroupSize);
      case CL_KERNEL_LOCAL_MEM_SIZE: return reply.value<cl_ulong>(kernel.localMemorySize(instance));
      case CL_KERNEL_PRIVATE_MEM_SIZE: return reply.value<cl_ulong>(instance.info().privateMemorySize);
      default: InfoReply::unknown();
    }
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t inputSize, const void* input, size_t size, void* value,
                               size_t* sizeOut) {
  return guarded([&] {
    const Kernel::Instance& instance = checkedInstance(checked<Kernel>(handle), device);
    require(instance.executable->device().maxSubgroupCount() != 0, CL_INVALID_OPERATION,
            "the device has no sub-groups");
    const size_t width = instance.executable->device().physical().target.subgroupSize;
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        checkedGroupItems(inputSize, input);
        return reply.value<size_t>(width);
      case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return reply.value<size_t>((checkedGroupItems(inputSize, input) + width - 1) / width);
      case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
        require(input && inputSize == sizeof(size_t), CL_INVALID_VALUE, "input_value must be one size_t");
        const size_t axes = value ? checkedAxes(std::min(size, 3 * sizeof(size_t))) : 3;
        return reply.bytes(groupWithSubgroups(instance, *static_cast<const size_t*>(input), axes).data(),
                           axes * sizeof(size_t));
      }
      case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return reply.value<size_t>((largestGroup(instance) + width - 1) / width);
      case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return reply.value<size_t>(0);
      default: InfoReply::unknown();
    }
  });
}
