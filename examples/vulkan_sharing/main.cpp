// A Vulkan application lends a buffer and an image to an OpenCL kernel, with no copy, and checks what comes
// back.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "renderer.hpp"

#define EXTENSION(name) \
  reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform_, #name))

namespace {

constexpr int frames = 20;
constexpr const char* source = R"(
kernel void shade(read_write image2d_t image, global float* values) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  global float* value = values + get_global_linear_id();
  write_imagef(image, place, read_imagef(image, place) * *value);
  *value = -*value;
})";

void check(cl_int code, const char* action) {
  if (code != CL_SUCCESS)
    throw std::runtime_error(std::string("OpenCL cannot ") + action + ": error " + std::to_string(code));
}

/// The OpenCL side.
class Shader {
 public:
  Shader() {
    check(clGetPlatformIDs(1, &platform_, nullptr), "find a platform");
    check(clGetDeviceIDs(platform_, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr), "find a device");
    if (!imports(CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR))
      throw std::runtime_error("the device cannot import memory from opaque files");
    context_ = create("create a context", clCreateContext, nullptr, 1, &device_, nullptr, nullptr);
    queue_ = create("create a queue", clCreateCommandQueueWithProperties, context_, device_, nullptr);
    const char* text = source;
    cl_program program = create("create a program", clCreateProgramWithSource, context_, 1, &text, nullptr);
    check(clBuildProgram(program, 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr), "build the kernel");
    kernel_ = create("create the kernel", clCreateKernel, program, "shade");
    clReleaseProgram(program);
  }

  ~Shader() {
    for (cl_semaphore_khr semaphore : {produced_, processed_}) {
      if (semaphore) EXTENSION(clReleaseSemaphoreKHR)(semaphore);
    }
    for (cl_mem object : objects_) clReleaseMemObject(object);
    clReleaseKernel(kernel_);
    clReleaseCommandQueue(queue_);
    clReleaseContext(context_);
  }

  bool hasSemaphores() const {
    return imports(CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR);
  }

  Renderer::Uuid uuid(cl_device_info which) const {
    Renderer::Uuid bytes{};
    check(clGetDeviceInfo(device_, which, bytes.size(), bytes.data(), nullptr), "identify the device");
    return bytes;
  }

  /// Each import takes over its file descriptor.
  void import(const Renderer& renderer) {
    cl_mem_properties memory[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, 0, 0};
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, Renderer::side, Renderer::side};
    memory[1] = renderer.exportImage();
    objects_[0] = create("import the image", clCreateImageWithProperties, context_, memory, 0, &format,
                         &shape, nullptr);
    memory[1] = renderer.exportBuffer();
    objects_[1] = create("import the buffer", clCreateBufferWithProperties, context_, memory, 0,
                         Renderer::bufferBytes, nullptr);
    for (cl_uint i = 0; i < 2; ++i)
      check(clSetKernelArg(kernel_, i, sizeof(cl_mem), &objects_[i]), "set an argument");
    if (!hasSemaphores()) return;
    produced_ = importSemaphore(renderer.exportProduced());
    processed_ = importSemaphore(renderer.exportProcessed());
  }

  /// With semaphores, this waits for nothing: the device orders the two APIs' work.
  void process() const {
    const size_t size[] = {Renderer::side, Renderer::side};
    if (produced_)
      check(EXTENSION(clEnqueueWaitSemaphoresKHR)(queue_, 1, &produced_, nullptr, 0, nullptr, nullptr),
            "wait");
    check(EXTENSION(clEnqueueAcquireExternalMemObjectsKHR)(queue_, 2, objects_, 0, nullptr, nullptr),
          "acquire");
    check(clEnqueueNDRangeKernel(queue_, kernel_, 2, nullptr, size, nullptr, 0, nullptr, nullptr), "launch");
    check(EXTENSION(clEnqueueReleaseExternalMemObjectsKHR)(queue_, 2, objects_, 0, nullptr, nullptr),
          "release");
    if (!processed_) return check(clFinish(queue_), "finish");
    check(EXTENSION(clEnqueueSignalSemaphoresKHR)(queue_, 1, &processed_, nullptr, 0, nullptr, nullptr),
          "signal");
  }

 private:
  static auto create(const char* action, auto function, auto... arguments)
      -> decltype(function(arguments..., nullptr)) {
    cl_int code = CL_SUCCESS;
    auto* const object = function(arguments..., &code);
    check(code, action);
    return object;
  }

  bool imports(cl_device_info query, cl_uint type) const {
    cl_uint types[16] = {};
    return clGetDeviceInfo(device_, query, sizeof types, types, nullptr) == CL_SUCCESS &&
           std::ranges::count(types, type) != 0;
  }

  cl_semaphore_khr importSemaphore(int file) const {
    const cl_semaphore_properties_khr properties[] = {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR,
                                                      CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
                                                      static_cast<cl_semaphore_properties_khr>(file), 0};
    return create("import a semaphore", EXTENSION(clCreateSemaphoreWithPropertiesKHR), context_, properties);
  }

  cl_platform_id platform_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_kernel kernel_ = nullptr;
  cl_mem objects_[2] = {};
  cl_semaphore_khr produced_ = nullptr;
  cl_semaphore_khr processed_ = nullptr;
};

void run() {
  Shader shader;
  Renderer renderer(shader.uuid(CL_DEVICE_UUID_KHR), shader.uuid(CL_DRIVER_UUID_KHR), shader.hasSemaphores());
  shader.import(renderer);
  std::vector<float> values(Renderer::texels);
  for (int frame = 0; frame < frames; ++frame) {
    // Whole numbers below 2^24, so every product is exact.
    const std::array colour = {1.0F, 2.0F, 3.0F, static_cast<float>(frame)};
    std::iota(values.begin(), values.end(), static_cast<float>(frame));
    renderer.produce(values, colour);
    shader.process();
    const std::span<const float> result = renderer.consume();
    for (size_t i = 0; i < 4 * values.size(); ++i) {
      if (result[i / 4] != -values[i / 4] || result[values.size() + i] != colour[i % 4] * values[i / 4])
        throw std::runtime_error("texel " + std::to_string(i / 4) + " of frame " + std::to_string(frame) +
                                 " is wrong");
    }
  }
  std::printf("%d frames of a shared buffer and image are right, synchronised %s\n", frames,
              shader.hasSemaphores() ? "by semaphores" : "on the host");
}

}  // namespace

int main() {
  try {
    run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoria-vulkan-sharing: %s\n", error.what());
    return 1;
  }
}
