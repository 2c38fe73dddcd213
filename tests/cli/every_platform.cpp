// every-platform [NAME]: runs a kernel on every OpenCL platform, all of them in use at once, and prints their
// names. With NAME the kernel is SPIR-V, which allows any name.

#include <cstdio>
#include <spirv-tools/libspirv.hpp>

#include "tests/support/session.hpp"

namespace scoria::test {
namespace {

constexpr size_t count = 1024;

Program makeProgram(cl_context context, const char* spirvName) {
  const char* source = "kernel void twice(global int* p) { *p *= 2; }";
  if (!spirvName) return create(clCreateProgramWithSource, context, 1, &source, nullptr);
  std::string quoted;
  for (const char c : std::string_view(spirvName)) quoted += {'\\', c};
  std::vector<uint32_t> words;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
      .Assemble(R"(OpCapability Addresses OpCapability Kernel
    OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k ")" +
                    quoted + R"("
    %void = OpTypeVoid %int = OpTypeInt 32 0 %pointer = OpTypePointer CrossWorkgroup %int
    %signature = OpTypeFunction %void %pointer
    %k = OpFunction %void None %signature %p = OpFunctionParameter %pointer %entry = OpLabel
    %x = OpLoad %int %p %sum = OpIAdd %int %x %x OpStore %p %sum OpReturn OpFunctionEnd)",
                &words);
  return create(clCreateProgramWithIL, context, words.data(), words.size() * sizeof(uint32_t));
}

struct Job {
  Job(cl_platform_id platform, const char* spirvName)
      : name(infoText(clGetPlatformInfo, platform, CL_PLATFORM_NAME)) {
    cl_device_id device = nullptr;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
    context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = create(clCreateCommandQueue, context, device, 0);
    buffer = create(clCreateBuffer, context, 0, count * sizeof(int), nullptr);
    const Program program = makeProgram(context, spirvName);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
    kernel = create(clCreateKernel, program, spirvName ? spirvName : "twice");
    setArguments(kernel, buffer);
  }

  /// Multiplies the first value by four.
  void run(std::vector<int>& values) const {
    const size_t bytes = count * sizeof(int);
    check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr),
          "a write");
    for (int i = 0; i < 2; ++i) check(clEnqueueTask(queue, kernel, 0, nullptr, nullptr), "a launch");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr),
          "a read");
  }

  std::string name;
  Context context;
  Queue queue;
  Buffer buffer;
  Kernel kernel;
};

void runEverywhere(const char* spirvName) {
  cl_platform_id platforms[8];
  cl_uint found = 0;
  check(clGetPlatformIDs(std::size(platforms), platforms, &found), "clGetPlatformIDs");
  std::vector<Job> jobs;
  for (cl_uint i = 0; i < found; ++i) jobs.emplace_back(platforms[i], spirvName);
  for (const Job& job : jobs) {
    std::vector<int> values(count, 5);
    job.run(values);
    if (values[0] != 20 || values[1] != 5) throw std::runtime_error(job.name + " gave a wrong result");
    std::puts(job.name.c_str());
  }
}

}  // namespace
}  // namespace scoria::test

int main(int, char** argv) try { scoria::test::runEverywhere(argv[1]); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
