// The calls that give a kernel SVM pointers and device addresses.

#include <cstring>

#include "layer/api/guard.hpp"
#include "layer/api/kernel.hpp"
#include "layer/api/recent_names.hpp"
#include "layer/core/svm.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Kernel;
using translator::ArgumentKind;

namespace {

void requireSvm(const Kernel& kernel) { core::svmDeviceOf(kernel.context()); }

std::vector<uint64_t> checkedPointers(size_t size, const void* value) {
  require(size % sizeof(uint64_t) == 0 && (value || size == 0), CL_INVALID_VALUE,
          "param_value is not a list of pointers");
  std::vector<uint64_t> pointers(size / sizeof(uint64_t));
  if (size != 0) std::memcpy(pointers.data(), value, size);
  return pointers;
}

}  // namespace

void api::setSvmArgument(Kernel& kernel, cl_uint index, const void* pointer) {
  requireSvm(kernel);
  const ArgumentKind kind = checkedBinding(kernel, index).kind;
  require(kind == ArgumentKind::GlobalBuffer || kind == ArgumentKind::ConstantBuffer, CL_INVALID_ARG_VALUE,
          "the argument is not a pointer to global or constant memory");
  kernel.setPointer(index, reinterpret_cast<uintptr_t>(pointer));
}

void api::setExecutionInfo(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  switch (name) {
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
      return kernel.setReached(Kernel::PointerList::Device, checkedPointers(size, value));
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
      requireSvm(kernel);
      return kernel.setReached(Kernel::PointerList::Shared, checkedPointers(size, value));
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
      requireSvm(kernel);
      require(value && size == sizeof(cl_bool), CL_INVALID_VALUE, "param_value is not a cl_bool");
      return require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION,
                     "no device of the context has fine-grained system SVM");
    default: fail(CL_INVALID_VALUE, "param_name is not a kind of execution information");
  }
}

cl_int clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  return guarded([&] { setSvmArgument(checked<Kernel>(handle), index, pointer); });
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel handle, cl_uint index, cl_mem_device_address_ext address) {
  return guarded([&] {
    Kernel& kernel = checked<Kernel>(handle);
    require(checkedBinding(kernel, index).kind == ArgumentKind::GlobalBuffer, CL_INVALID_ARG_INDEX,
            "the argument is not a pointer to global memory");
    kernel.setPointer(index, address);
  });
}

cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  return guarded([&] { setExecutionInfo(checked<Kernel>(handle), name, size, value); });
}
