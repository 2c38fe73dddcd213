#include "layer/api/command_buffer.hpp"
#include "layer/api/extensions.hpp"
#include "layer/api/guard.hpp"
#include "layer/api/handle_types.hpp"
#include "layer/api/info.hpp"
#include "layer/api/recent_names.hpp"
#include "layer/base/settings.hpp"
#include "layer/core/image_limits.hpp"
#include "layer/core/platform.hpp"
#include "layer/core/printf_buffer.hpp"
#include "layer/core/profile.hpp"
#include "layer/core/svm.hpp"
#include "layer/vulkan/clock.hpp"
#include "layer/vulkan/physical_device.hpp"
#include "translator/environment.hpp"

#include <algorithm>
#include <cmath>

using namespace scoria;
using namespace scoria::api;
using core::Device;
using translator::Feature;

namespace {

constexpr uint32_t newestSpirvMinor = 6;
constexpr cl_device_fp_config basicFloat = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
/// The least that conformance allows for doubles. The directed roundings are those of conversions.
constexpr cl_device_fp_config doubleFloat =
    basicFloat | CL_FP_FMA | CL_FP_DENORM | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
constexpr cl_device_atomic_capabilities atomicCapabilities =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
    CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE;
constexpr cl_device_fp_atomic_capabilities_ext floatAtomics =
    CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT |
    CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT |
    CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT;

cl_device_fp_config singleFloat(const Device& device) {
  const bool keepsDenormals = device.target().has(Feature::Denormals32);
  return basicFloat | CL_FP_FMA | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | (keepsDenormals ? CL_FP_DENORM : 0);
}

std::vector<cl_name_version> spirvVersions() {
  std::vector<cl_name_version> versions;
  for (uint32_t minor = 0; minor <= newestSpirvMinor; ++minor)
    versions.push_back(nameVersion("SPIR-V", 1, minor));
  return versions;
}

std::string spirvVersionText() {
  std::string text = "SPIR-V_1.0";
  for (uint32_t minor = 1; minor <= newestSpirvMinor; ++minor) text += " SPIR-V_1." + std::to_string(minor);
  return text;
}

std::vector<cl_name_version> languageVersions(const Device& device) {
  std::vector versions = {nameVersion("OpenCL C", 1, 0), nameVersion("OpenCL C", 1, 1),
                          nameVersion("OpenCL C", 1, 2), nameVersion("OpenCL C", 3, 0)};
  if (deviceVersion(device) == platformVersion) versions.push_back(nameVersion("OpenCL C", 3, 1));
  return versions;
}

void answer(Device& device, cl_device_info name, const InfoReply& reply) {
  const vulkan::PhysicalDevice& physical = device.physical();
  const core::RangeLimits& limits = device.rangeLimits();
  const bool hasHalf = physical.target.has(Feature::Float16);
  const auto hasDouble = [&] { return device.expectedTarget().has(Feature::Float64); };
  const uint64_t largestVariable = std::min<uint64_t>(device.maxAllocationSize(), 128 << 20);
  switch (name) {
    // Identity.
    case CL_DEVICE_PLATFORM: return reply.value<cl_platform_id>(core::Platform::instance().handle());
    case CL_DEVICE_TYPE: return reply.value<cl_device_type>(device.type());
    case CL_DEVICE_NAME: return reply.text(physical.properties.deviceName);
    // Programs take this for the maker of the compiler, and would send a GPU vendor's inline assembly.
    case CL_DEVICE_VENDOR: return reply.text("Scoria");
    case CL_DEVICE_VENDOR_ID: return reply.value<cl_uint>(physical.properties.vendorID);
    case CL_DEVICE_VERSION: return reply.text(versionText(deviceVersion(device)));
    case CL_DEVICE_NUMERIC_VERSION: return reply.value<cl_version>(deviceVersion(device));
    // Applications key their own caches of binaries on it, and a binary that is built for checking is slow.
    case CL_DRIVER_VERSION: return reply.text(settings().check ? SCORIA_VERSION "+check" : SCORIA_VERSION);
    case CL_DEVICE_PROFILE: return reply.text(core::profileName(core::isEmbedded(physical)));
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return reply.text("v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS: return reply.text(joinNames(deviceExtensions(device)));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return reply.array(deviceExtensions(device));
    case CL_DEVICE_UUID_KHR: return reply.array(physical.properties11.deviceUUID);
    case CL_DRIVER_UUID_KHR: return reply.array(physical.properties11.driverUUID);
    case CL_DEVICE_LUID_VALID_KHR: return reply.value<cl_bool>(physical.properties11.deviceLUIDValid);
    case CL_DEVICE_LUID_KHR: return reply.array(physical.properties11.deviceLUID);
    case CL_DEVICE_NODE_MASK_KHR: return reply.value<cl_uint>(physical.properties11.deviceNodeMask);
    case CL_DEVICE_REFERENCE_COUNT: return reply.value<cl_uint>(1);

    // Languages.
    case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 1.2 Scoria");
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: return reply.value<cl_version>(CL_MAKE_VERSION(1, 2, 0));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return reply.array(languageVersions(device));
    case CL_DEVICE_OPENCL_C_FEATURES: return reply.array(languageFeatures(device));
    case CL_DEVICE_IL_VERSION: return reply.text(spirvVersionText());
    case CL_DEVICE_ILS_WITH_VERSION: return reply.array(spirvVersions());
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
      return reply.array(translator::supportedInstructionSets());
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return reply.array(translator::supportedExtensions());
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
      return reply.array(translator::supportedCapabilities(device.expectedTarget()));
    // That of -cl-std=CLC++.
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
      return reply.value<cl_version>(CL_MAKE_VERSION(1, 0, 0));
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: return reply.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return reply.value<cl_device_atomic_capabilities>(atomicCapabilities);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return reply.value<cl_device_atomic_capabilities>(atomicCapabilities |
                                                        CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
      return reply.value<cl_device_fp_atomic_capabilities_ext>(0);
    case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
      return reply.value<cl_device_fp_atomic_capabilities_ext>(floatAtomics);
    case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:
      return reply.value<cl_device_fp_atomic_capabilities_ext>(
          hasDouble() && physical.target.has(Feature::Int64Atomics) ? floatAtomics : 0);

    // Arithmetic.
    case CL_DEVICE_ADDRESS_BITS: return reply.value<cl_uint>(64);
    case CL_DEVICE_HALF_FP_CONFIG: return reply.value<cl_device_fp_config>(hasHalf ? basicFloat : 0);
    case CL_DEVICE_SINGLE_FP_CONFIG: return reply.value<cl_device_fp_config>(singleFloat(device));
    case CL_DEVICE_DOUBLE_FP_CONFIG: return reply.value<cl_device_fp_config>(hasDouble() ? doubleFloat : 0);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return reply.value<cl_device_integer_dot_product_capabilities_khr>(
          CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
          CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
    // Dot products are plain multiplications and additions.
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return reply.value<cl_device_integer_dot_product_acceleration_properties_khr>({});
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return reply.value<cl_uint>(1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return reply.value<cl_uint>(hasHalf);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return reply.value<cl_uint>(hasDouble());

    // Execution.
    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.value<cl_uint>(physical.computeUnits);
    // Vulkan does not tell. Programs rank devices by a product with this, so it is nominal rather than zero.
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return reply.value<cl_uint>(1000);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return reply.value<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return reply.array(
          std::array<size_t, 3>{limits.groupSize[0], limits.groupSize[1], limits.groupSize[2]});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.value<size_t>(limits.groupItems);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.value<size_t>(physical.target.subgroupSize);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: return reply.value<cl_uint>(device.maxSubgroupCount());
    case CL_DEVICE_EXECUTION_CAPABILITIES: return reply.value<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
      return reply.value<cl_device_command_buffer_capabilities_khr>(
          CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR | CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR);
    case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:
      return reply.value<cl_mutable_dispatch_fields_khr>(updatableFields);
    case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return reply.value<cl_command_queue_properties>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                                      CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
      return reply.value<size_t>(std::max(std::ceil(physical.properties.limits.timestampPeriod), 1.0F));
    case CL_DEVICE_MAX_PARAMETER_SIZE: return reply.value<size_t>(4096);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return reply.value<size_t>(core::printfCapacity);

    // Memory. Constant memory is global memory that kernels only read.
    case CL_DEVICE_GLOBAL_MEM_SIZE: return reply.value<cl_ulong>(physical.memoryBytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.value<cl_ulong>(device.maxAllocationSize());
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return reply.value<cl_bool>(physical.unifiedMemory);
    case CL_DEVICE_SVM_CAPABILITIES:
      return reply.value<cl_device_svm_capabilities>(core::hasSvm(device) ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
                                                                          : 0);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return reply.value<cl_uint>(Device::bufferAlignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return reply.value<cl_uint>(Device::bufferAlignment);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return reply.value<cl_device_mem_cache_type>(CL_NONE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return reply.value<cl_ulong>(0);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return reply.value<cl_ulong>(largestVariable);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return reply.value<cl_uint>(64);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return reply.value<size_t>(largestVariable);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return reply.value<cl_device_local_mem_type>(physical.isCpu() ? CL_GLOBAL : CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return reply.value<cl_ulong>(device.localMemorySize());

    // Sharing with other APIs.
    case CL_DEVICE_SEMAPHORE_TYPES_KHR:
      return reply.value<cl_semaphore_type_khr>(CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
      return reply.array(importedSemaphoreTypes(std::array{&device}));
    case CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
      return reply.array(exportedSemaphoreTypes(std::array{&device}));
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
      return reply.array(importedMemoryTypes(std::array{&device}));
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR:
      return reply.array(linearImageTypes(std::array{&device}));

    // Images.
    case CL_DEVICE_IMAGE_SUPPORT: return reply.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
      return reply.value<cl_uint>(
          std::min(physical.properties.limits.maxPerStageDescriptorSampledImages, 128U));
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
      return reply.value<cl_uint>(
          std::min(physical.properties.limits.maxPerStageDescriptorStorageImages, 64U));
    case CL_DEVICE_MAX_SAMPLERS: return reply.value<cl_uint>(16);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return reply.value<cl_uint>(1);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return reply.value<size_t>(core::ImageLimits(device).size2d);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return reply.value<size_t>(core::ImageLimits(device).size3d);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return reply.value<size_t>(core::ImageLimits(device).bufferTexels);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return reply.value<size_t>(core::ImageLimits(device).layers);

    // What is absent, by the type of its answer. An atomic alignment of zero is the type's own.
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: return reply.value<cl_bool>(CL_FALSE);
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return reply.value<cl_uint>(0);
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return reply.value<cl_bitfield>(0);
    case CL_DEVICE_PARENT_DEVICE: return reply.value<cl_device_id>(nullptr);
    case CL_DEVICE_PARTITION_PROPERTIES: return reply.value<cl_device_partition_property>(0);
    case CL_DEVICE_BUILT_IN_KERNELS: return reply.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_PARTITION_TYPE: return reply.bytes(nullptr, 0);
    default: InfoReply::unknown();
  }
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id handle, cl_device_info name, size_t size, void* value, size_t* sizeOut) {
  return guarded([&] { answer(checked<Device>(handle), name, {size, value, sizeOut}); });
}

// Every device is a root device, whose references are not counted.
cl_int clRetainDevice(cl_device_id handle) {
  return guarded([&] { checked<Device>(handle); });
}

cl_int clReleaseDevice(cl_device_id handle) { return clRetainDevice(handle); }

cl_int clGetDeviceAndHostTimer(cl_device_id handle, cl_ulong* deviceTime, cl_ulong* hostTime) {
  return guarded([&] {
    checked<Device>(handle);
    require(deviceTime && hostTime, CL_INVALID_VALUE, "there is nowhere to put the time");
    *deviceTime = *hostTime = vulkan::now();
  });
}

cl_int clGetHostTimer(cl_device_id handle, cl_ulong* hostTime) {
  return clGetDeviceAndHostTimer(handle, hostTime, hostTime);
}
