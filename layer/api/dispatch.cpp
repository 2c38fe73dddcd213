#include "layer/api/dispatch.hpp"

#include "layer/api/guard.hpp"
#include "layer/core/program.hpp"
#include "layer/core/queue.hpp"

#include <CL/cl_icd.h>

#include <array>
#include <cstddef>
#include <cstring>

namespace scoria::api {
namespace {

/// What the calls of an optional feature that Scoria lacks answer.
struct Absence {
  cl_int code;
  const char* sentence;
};

constexpr Absence noPipes{CL_INVALID_OPERATION, "the device has no pipes"};
constexpr Absence notAPipe{CL_INVALID_MEM_OBJECT, "the memory object is not a pipe"};
constexpr Absence noDeviceQueues{CL_INVALID_OPERATION, "the device has no queues of its own"};
constexpr Absence noNativeKernels{CL_INVALID_OPERATION, "the device cannot run native kernels"};
constexpr Absence noDestructors{CL_INVALID_OPERATION, "program-scope variables cannot have destructors"};
constexpr Absence noPartitions{CL_INVALID_VALUE, "the device cannot be partitioned"};
constexpr Absence noEglSharing{CL_INVALID_OPERATION, "the device shares no EGL images or syncs"};

void checkSubject(cl_device_id handle) { checked<core::Device>(handle); }
void checkSubject(cl_context handle) { checked<core::Context>(handle); }
void checkSubject(cl_command_queue handle) { checked<core::Queue>(handle); }
void checkSubject(cl_program handle) { checked<core::Program>(handle); }
void checkSubject(const void*) {}

/// Fills an entry of any signature with a function that checks its first argument and then refuses.
template <const Absence& absence, class Result, class Subject, class... Rest>
void refuse(Result (*&entry)(Subject, Rest...)) {
  entry = [](Subject subject, Rest... rest) -> Result {
    const auto body = [&] {
      checkSubject(subject);
      fail(absence.code, absence.sentence);
    };
    const cl_int code = guarded(body, "a call of an absent feature");
    const auto report = [&]<class Argument>(Argument argument) {
      if constexpr (std::is_same_v<Argument, cl_int*>) {
        if (argument) *argument = code;
      }
    };
    (report(rest), ...);
    if constexpr (std::is_same_v<Result, cl_int>) return code;
    return Result();
  };
}

template <const Absence& absence, class... Entries>
void refuseAll(Entries&... entries) {
  (refuse<absence>(entries), ...);
}

cl_icd_dispatch makeTable() {
  cl_icd_dispatch table{};
#define SERVE(function) table.function = function
  SERVE(clGetPlatformIDs);
  SERVE(clGetPlatformInfo);
  SERVE(clUnloadCompiler);
  SERVE(clUnloadPlatformCompiler);
  SERVE(clGetExtensionFunctionAddress);
  SERVE(clGetExtensionFunctionAddressForPlatform);

  SERVE(clGetDeviceIDs);
  SERVE(clGetDeviceInfo);
  SERVE(clRetainDevice);
  SERVE(clReleaseDevice);
  SERVE(clGetDeviceAndHostTimer);
  SERVE(clGetHostTimer);

  SERVE(clCreateContext);
  SERVE(clCreateContextFromType);
  SERVE(clRetainContext);
  SERVE(clReleaseContext);
  SERVE(clGetContextInfo);
  SERVE(clSetContextDestructorCallback);

  SERVE(clCreateCommandQueue);
  SERVE(clCreateCommandQueueWithProperties);
  SERVE(clRetainCommandQueue);
  SERVE(clReleaseCommandQueue);
  SERVE(clGetCommandQueueInfo);
  SERVE(clSetCommandQueueProperty);
  SERVE(clFlush);
  SERVE(clFinish);

  SERVE(clCreateBuffer);
  SERVE(clCreateBufferWithProperties);
  SERVE(clCreateSubBuffer);
  SERVE(clRetainMemObject);
  SERVE(clReleaseMemObject);
  SERVE(clGetMemObjectInfo);
  SERVE(clSetMemObjectDestructorCallback);
  SERVE(clCreateImage);
  SERVE(clCreateImageWithProperties);
  SERVE(clCreateImage2D);
  SERVE(clCreateImage3D);
  SERVE(clGetImageInfo);
  SERVE(clGetSupportedImageFormats);

  SERVE(clCreateSampler);
  SERVE(clCreateSamplerWithProperties);
  SERVE(clRetainSampler);
  SERVE(clReleaseSampler);
  SERVE(clGetSamplerInfo);

  SERVE(clCreateProgramWithSource);
  SERVE(clCreateProgramWithIL);
  SERVE(clCreateProgramWithBinary);
  SERVE(clCreateProgramWithBuiltInKernels);
  SERVE(clRetainProgram);
  SERVE(clReleaseProgram);
  SERVE(clSetProgramSpecializationConstant);
  SERVE(clBuildProgram);
  SERVE(clCompileProgram);
  SERVE(clLinkProgram);
  SERVE(clGetProgramInfo);
  SERVE(clGetProgramBuildInfo);

  SERVE(clCreateKernel);
  SERVE(clCreateKernelsInProgram);
  SERVE(clCloneKernel);
  SERVE(clRetainKernel);
  SERVE(clReleaseKernel);
  SERVE(clSetKernelArg);
  SERVE(clGetKernelInfo);
  SERVE(clGetKernelArgInfo);
  SERVE(clGetKernelWorkGroupInfo);
  SERVE(clGetKernelSubGroupInfo);

  SERVE(clCreateUserEvent);
  SERVE(clSetUserEventStatus);
  SERVE(clRetainEvent);
  SERVE(clReleaseEvent);
  SERVE(clWaitForEvents);
  SERVE(clSetEventCallback);
  SERVE(clGetEventInfo);
  SERVE(clGetEventProfilingInfo);

  SERVE(clEnqueueReadBuffer);
  SERVE(clEnqueueWriteBuffer);
  SERVE(clEnqueueCopyBuffer);
  SERVE(clEnqueueFillBuffer);
  SERVE(clEnqueueReadBufferRect);
  SERVE(clEnqueueWriteBufferRect);
  SERVE(clEnqueueCopyBufferRect);
  SERVE(clEnqueueMapBuffer);
  SERVE(clEnqueueReadImage);
  SERVE(clEnqueueWriteImage);
  SERVE(clEnqueueCopyImage);
  SERVE(clEnqueueCopyImageToBuffer);
  SERVE(clEnqueueCopyBufferToImage);
  SERVE(clEnqueueFillImage);
  SERVE(clEnqueueMapImage);
  SERVE(clEnqueueUnmapMemObject);
  SERVE(clEnqueueMigrateMemObjects);
  SERVE(clEnqueueNDRangeKernel);
  SERVE(clEnqueueTask);
  SERVE(clEnqueueMarker);
  SERVE(clEnqueueMarkerWithWaitList);
  SERVE(clEnqueueBarrier);
  SERVE(clEnqueueBarrierWithWaitList);
  SERVE(clEnqueueWaitForEvents);

  SERVE(clSVMAlloc);
  SERVE(clSVMFree);
  SERVE(clEnqueueSVMFree);
  SERVE(clEnqueueSVMMemcpy);
  SERVE(clEnqueueSVMMemFill);
  SERVE(clEnqueueSVMMap);
  SERVE(clEnqueueSVMUnmap);
  SERVE(clEnqueueSVMMigrateMem);
  SERVE(clSetKernelArgSVMPointer);
  SERVE(clSetKernelExecInfo);

  SERVE(clGetGLContextInfoKHR);
  SERVE(clCreateFromGLBuffer);
  SERVE(clCreateFromGLTexture);
  SERVE(clCreateFromGLTexture2D);
  SERVE(clCreateFromGLTexture3D);
  SERVE(clCreateFromGLRenderbuffer);
  SERVE(clGetGLObjectInfo);
  SERVE(clGetGLTextureInfo);
  SERVE(clEnqueueAcquireGLObjects);
  SERVE(clEnqueueReleaseGLObjects);
  SERVE(clCreateEventFromGLsyncKHR);
#undef SERVE
  table.clRetainDeviceEXT = clRetainDevice;
  table.clReleaseDeviceEXT = clReleaseDevice;
  table.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo;

  refuseAll<noPipes>(table.clCreatePipe);
  refuseAll<notAPipe>(table.clGetPipeInfo);
  refuseAll<noDeviceQueues>(table.clSetDefaultDeviceCommandQueue);
  refuseAll<noNativeKernels>(table.clEnqueueNativeKernel);
  refuseAll<noDestructors>(table.clSetProgramReleaseCallback);
  refuseAll<noPartitions>(table.clCreateSubDevices, table.clCreateSubDevicesEXT);
  refuseAll<noEglSharing>(table.clCreateFromEGLImageKHR, table.clEnqueueAcquireEGLObjectsKHR,
                          table.clEnqueueReleaseEGLObjectsKHR, table.clCreateEventFromEGLSyncKHR);
  return table;
}

/// The entry of OpenCL 3.1 follows the last of 3.0, whether or not the headers have it.
auto makeWholeTable() {
  constexpr size_t entries30 = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void*) + 1;
  std::array<void*, entries30 + 1> entries{};
  const cl_icd_dispatch table = makeTable();
  std::memcpy(static_cast<void*>(entries.data()), &table, entries30 * sizeof(void*));
  entries.back() = reinterpret_cast<void*>(clGetKernelSuggestedLocalWorkSizeKHR);
  return entries;
}

}  // namespace

const void* dispatchTable() {
  static const auto table = makeWholeTable();
  return &table;
}

}  // namespace scoria::api
