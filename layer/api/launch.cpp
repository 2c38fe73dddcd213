#include "layer/api/launch.hpp"

#include "layer/api/request.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Kernel;
using core::Queue;

Kernel& api::checkedKernel(cl_kernel handle, const Queue& queue) {
  Kernel& kernel = checked<Kernel>(handle);
  require(&kernel.context() == &queue.context(), CL_INVALID_CONTEXT,
          "the kernel and the queue belong to different contexts");
  return kernel;
}

core::Range api::checkedRange(cl_uint dimensions, const size_t* offsets, const size_t* sizes) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "work_dim must be 1, 2 or 3");
  core::Range range{.dimensions = dimensions};
  for (cl_uint axis = 0; axis < dimensions; ++axis) {
    range.size[axis] = sizes ? sizes[axis] : 0;
    range.offset[axis] = offsets ? offsets[axis] : 0;
    require(range.offset[axis] <= SIZE_MAX - range.size[axis], CL_INVALID_GLOBAL_OFFSET,
            "the global offset and size together overflow size_t");
  }
  return range;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queueHandle, cl_kernel kernelHandle, cl_uint dimensions,
                              const size_t* offsets, const size_t* sizes, const size_t* groupSize,
                              cl_uint waitCount, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    const Kernel& kernel = checkedKernel(kernelHandle, queue);
    const core::Range range = checkedRange(dimensions, offsets, sizes);
    launchKernel(queue, checkedRequest(queue, CL_COMMAND_NDRANGE_KERNEL, waitCount, waits, event), kernel,
                 range, groupSize);
  });
}

cl_int clEnqueueTask(cl_command_queue queueHandle, cl_kernel kernelHandle, cl_uint waitCount,
                     const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Queue& queue = checked<Queue>(queueHandle);
    const Kernel& kernel = checkedKernel(kernelHandle, queue);
    const size_t one = 1;
    launchKernel(queue, checkedRequest(queue, CL_COMMAND_TASK, waitCount, waits, event), kernel, {}, &one);
  });
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queueHandle, cl_kernel kernelHandle,
                                            cl_uint dimensions, const size_t* offsets, const size_t* sizes,
                                            size_t* groupSize) {
  return guarded([&] {
    const Queue& queue = checked<Queue>(queueHandle);
    const Kernel& kernel = checkedKernel(kernelHandle, queue);
    core::Range range = checkedRange(dimensions, offsets, sizes);
    require(!range.isEmpty(), CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is null or has a zero");
    require(groupSize != nullptr, CL_INVALID_VALUE, "suggested_local_work_size is null");
    suggestGroupSize(range, kernel.instanceOn(queue.device()));
    std::copy_n(range.group.begin(), dimensions, groupSize);
  });
}
