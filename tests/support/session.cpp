#include "tests/support/session.hpp"

namespace scoria::test {
namespace {

Program built(Program program, cl_device_id device, const std::string& options) {
  const cl_int status = clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw BuildError(infoText(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG));
  }
  check(status, "clBuildProgram");
  return program;
}

const size_t* orNull(const std::vector<size_t>& sizes) { return sizes.empty() ? nullptr : sizes.data(); }

}  // namespace

void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS) {
    throw std::runtime_error(std::string(call) + " failed with code " + std::to_string(status));
  }
}

void setArgument(cl_kernel kernel, cl_uint index, Local local) {
  check(clSetKernelArg(kernel, index, local.bytes, nullptr), "clSetKernelArg");
}

void setArgument(cl_kernel kernel, cl_uint index, const Buffer& buffer) {
  setArgument(kernel, index, buffer.get());
}

Session::Session() {
  check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
  context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  queue = makeQueue(0);
}

bool Session::hasExtension(std::string_view name) const {
  const std::string extensions = " " + infoText(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS) + " ";
  return extensions.find(" " + std::string(name) + " ") != std::string::npos;
}

Queue Session::makeQueue(cl_command_queue_properties properties) const {
  return create(clCreateCommandQueue, context, device, properties);
}

Program Session::build(std::string_view source, const std::string& options) const {
  const char* text = source.data();
  const size_t length = source.size();
  return built(create(clCreateProgramWithSource, context, 1, &text, &length), device, options);
}

Program Session::buildIl(std::string_view spirv, const std::string& options) const {
  return built(create(clCreateProgramWithIL, context, spirv.data(), spirv.size()), device, options);
}

Kernel Session::kernel(std::string_view source, const char* name, const std::string& options) const {
  return create(clCreateKernel, build(source, options), name);
}

Buffer Session::buffer(size_t bytes, const void* contents) const {
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
  return create(clCreateBuffer, context, flags, bytes, const_cast<void*>(contents));
}

void Session::enqueue(cl_kernel kernel, const Range& range) const {
  check(clEnqueueNDRangeKernel(queue, kernel, range.global.size(), orNull(range.offset), range.global.data(),
                               orNull(range.local), 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
}

void Session::finish() const { check(clFinish(queue), "clFinish"); }

}  // namespace scoria::test
