// scoria-demo [OUT.png]: path-traces a picture on the first OpenCL device and checks it against the CPU.
// It is an ordinary OpenCL program, and runs on any platform.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <png.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "examples/demo/reference.hpp"

namespace {

using Clock = std::chrono::steady_clock;

constexpr char source[] = {
#embed "scene.h"
    , '\n',
#embed "path_tracer.cl"
    , '\0'};

void check(cl_int status, const char* what) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(std::string("cannot ") + what + ": error " + std::to_string(status));
}

double millisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// Three large spheres inside a ring of small ones, whose colours go round the rainbow.
std::vector<Sphere> makeScene() {
  std::vector<Sphere> spheres = {{0.0F, 1.0F, 0.7F, 1.0F, 0.98F, 0.99F, 0.98F, Glass},
                                 {-2.1F, 1.0F, -0.6F, 1.0F, 0.75F, 0.1F, 0.05F, Matte},
                                 {2.1F, 1.0F, -0.6F, 1.0F, 0.92F, 0.8F, 0.55F, Metal}};
  constexpr int ringSize = 13;
  for (int i = 0; i < ringSize; ++i) {
    const float angle = 6.2831853F * static_cast<float>(i) / ringSize;
    const auto channel = [&](float phase) { return 0.48F + 0.45F * std::cos(2 * angle + phase); };
    spheres.push_back({3.6F * std::cos(angle), 0.3F, 3.0F * std::sin(angle), 0.3F, channel(0), channel(2.1F),
                       channel(4.2F), i % 3 == 1 ? Metal : Matte});
  }
  return spheres;
}

cl_device_id firstDevice() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr), "find an OpenCL platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "find a device");
  char platformName[256] = "";
  char deviceName[256] = "";
  check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platformName, platformName, nullptr),
        "name the platform");
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof deviceName, deviceName, nullptr), "name the device");
  std::printf("Platform  %s\nDevice    %s\n", platformName, deviceName);
  return device;
}

cl_kernel buildKernel(cl_context context, cl_device_id device) {
  const auto start = Clock::now();
  cl_int status = CL_SUCCESS;
  const char* text = source;
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
  check(status, "create the program");
  if (clBuildProgram(program, 1, &device, "-w", nullptr, nullptr) != CL_SUCCESS) {
    std::string log(1 << 16, '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    throw std::runtime_error("cannot build the kernel:\n" + log);
  }
  cl_kernel kernel = clCreateKernel(program, "render", &status);
  check(status, "create the kernel");
  clReleaseProgram(program);
  std::printf("Built     in %.0f ms\n", millisecondsSince(start));
  return kernel;
}

std::vector<uint32_t> render(cl_device_id device, std::vector<Sphere> spheres) {
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "create a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "create a queue");
  cl_kernel kernel = buildKernel(context, device);

  std::vector<uint32_t> pixels(size_t{Width} * Height);
  const size_t bytes = pixels.size() * sizeof(uint32_t);
  cl_mem scene = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                spheres.size() * sizeof(Sphere), spheres.data(), &status);
  check(status, "upload the scene");
  cl_mem picture = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, nullptr, &status);
  check(status, "allocate the picture");
  const auto count = static_cast<cl_int>(spheres.size());
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &scene), "pass the scene");
  check(clSetKernelArg(kernel, 1, sizeof count, &count), "pass the count");
  check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &picture), "pass the picture");

  const auto start = Clock::now();
  const size_t range[] = {Width, Height};
  check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, range, nullptr, 0, nullptr, nullptr), "launch");
  check(clEnqueueReadBuffer(queue, picture, CL_TRUE, 0, bytes, pixels.data(), 0, nullptr, nullptr),
        "read the picture");
  std::printf("Rendered  %d x %d pixels, %d paths each, in %.0f ms\n", Width, Height, SamplesPerPixel,
              millisecondsSince(start));

  clReleaseMemObject(picture);
  clReleaseMemObject(scene);
  clReleaseKernel(kernel);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return pixels;
}

/// A last-bit difference can send one path past an edge, so a few pixels may differ on a correct device.
bool matchesCpu(const std::vector<uint32_t>& pixels, const std::vector<Sphere>& spheres) {
  constexpr int stride = 23;
  int checked = 0;
  int matching = 0;
  for (int i = 0; i < Width * Height; i += stride, ++checked) {
    const uint32_t expected = referencePixel(spheres, i % Width, i / Width);
    bool close = true;
    for (int shift = 0; shift < 32; shift += 8) {
      close &= std::abs(static_cast<int>(pixels[i] >> shift & 255) -
                        static_cast<int>(expected >> shift & 255)) <= 1;
    }
    matching += close;
  }
  const bool passed = matching >= checked - checked / 200;
  std::printf("Checked   %d pixels on the CPU: %d are within 1/255, %s\n", checked, matching,
              passed ? "correct" : "WRONG");
  return passed;
}

void writePng(const char* path, const std::vector<uint32_t>& pixels) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = Width, .height = Height, .format = PNG_FORMAT_RGBA};
  if (!png_image_write_to_file(&image, path, 0, pixels.data(), 0, nullptr)) {
    throw std::runtime_error(std::string("cannot write ") + path + ": " + image.message);
  }
  std::printf("Wrote     %s\n", path);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<Sphere> spheres = makeScene();
  const std::vector<uint32_t> pixels = render(firstDevice(), spheres);
  const bool correct = matchesCpu(pixels, spheres);
  writePng(argc > 1 ? argv[1] : "demo.png", pixels);
  return correct ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "scoria-demo: %s\n", error.what());
  return 1;
}
