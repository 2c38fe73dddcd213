// What OpenCL 3.1 changed in the host API, and program-scope constructors.

#include "tests/support/fixture.hpp"

#include <CL/cl_ext.h>
#include <CL/cl_icd.h>
#include <gmock/gmock.h>

#include <spirv/unified1/spirv.hpp11>

#include "layer/api/recent_names.hpp"

namespace scoria::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::StartsWith;
using testing::StrEq;
using OpenCl31 = OpenClTest;
using Constructors = OpenClTest;

template <class T>
std::vector<T> deviceList(cl_device_id device, cl_device_info name) {
  size_t size = 0;
  check(clGetDeviceInfo(device, name, 0, nullptr, &size), "clGetDeviceInfo");
  std::vector<T> items(size / sizeof(T));
  check(clGetDeviceInfo(device, name, size, static_cast<void*>(items.data()), nullptr), "clGetDeviceInfo");
  return items;
}

TEST_F(OpenCl31, IsTheVersionOfDevicesWithSubGroups) {
  const int minor = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0 ? 1 : 0;
  EXPECT_THAT(infoText(clGetPlatformInfo, platform, CL_PLATFORM_VERSION), StartsWith("OpenCL 3.1 "));
  EXPECT_THAT(infoText(clGetDeviceInfo, device, CL_DEVICE_VERSION),
              StartsWith("OpenCL 3." + std::to_string(minor) + " "));
  EXPECT_EQ(deviceList<cl_name_version>(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS).back().version,
            CL_MAKE_VERSION(3, minor, 0));

  const auto macros = [&](const char* options) {
    const Buffer out = buffer(3 * sizeof(int));
    launch(kernel("kernel void k(global int* o) {"
                  "  o[0] = __OPENCL_VERSION__; o[1] = __OPENCL_C_VERSION__; o[2] = CL_VERSION_3_1; }",
                  "k", options),
           {{1}}, out);
    return read<int>(out);
  };
  EXPECT_THAT(macros("-Werror -cl-std=CL3.1"), ElementsAre(300 + 10 * minor, 310, 310));
  EXPECT_THAT(macros("-cl-std=CL3.1 -cl-std=CL3.0"), ElementsAre(300 + 10 * minor, 300, 310));
}

TEST_F(OpenCl31, TellsWhatSpirvItTakes) {
  EXPECT_THAT(deviceList<const char*>(device, CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR),
              Contains(StrEq("OpenCL.std")));
  EXPECT_THAT(deviceList<const char*>(device, CL_DEVICE_SPIRV_EXTENSIONS_KHR),
              Contains(StrEq("SPV_KHR_integer_dot_product")));
  const auto capabilities = deviceList<spv::Capability>(device, CL_DEVICE_SPIRV_CAPABILITIES_KHR);
  EXPECT_THAT(capabilities, Contains(spv::Capability::Kernel));
  EXPECT_THAT(capabilities, Contains(spv::Capability::Shader).Times(0));
  EXPECT_THAT(capabilities, Contains(spv::Capability::Float64).Times(hasExtension("cl_khr_fp64") ? 1 : 0));
  EXPECT_THAT(capabilities, Contains(spv::Capability::GroupNonUniformShuffle)
                                .Times(hasExtension("cl_khr_subgroup_shuffle") ? 1 : 0));
}

TEST_F(OpenCl31, SuggestsALocalSizeThroughTheDispatchTable) {
  const cl_icd_dispatch& table = **reinterpret_cast<const cl_icd_dispatch**>(platform);
  const auto suggest = reinterpret_cast<const clGetKernelSuggestedLocalWorkSizeKHR_fn*>(
      &table.clSetContextDestructorCallback)[1];
  const Kernel k =
      kernel("kernel void k(global ulong* o) { if (!get_global_id(0)) *o = get_local_size(0); }");
  const Buffer out = buffer(sizeof(cl_ulong));
  const size_t global = 960;
  launch(k, {{global}}, out);
  size_t local = 0;
  ASSERT_EQ(suggest(queue, k, 1, nullptr, &global, &local), CL_SUCCESS);
  EXPECT_THAT(read<cl_ulong>(out), ElementsAre(local));
}

TEST_F(OpenCl31, PrintsSizesAndDifferences) {
  const Kernel k = kernel(R"(kernel void k(long n) { printf("%zx %td", (size_t)n, (ptrdiff_t)n); })", "k",
                          "-Werror -cl-std=CL3.1");
  testing::internal::CaptureStdout();
  launch(k, {{1}}, cl_long{-0x100000001});
  finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "fffffffeffffffff -4294967297");
}

TEST_F(OpenCl31, ALocalArgumentMayBeEmpty) {
  const Kernel k = kernel(R"(
      kernel void k(global int* out, local int* scratch, int uses) {
        int i = get_local_id(0);
        if (uses) scratch[i] = i + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = uses ? scratch[1 - i] : 7;
      })");
  const Buffer out = buffer(2 * sizeof(int));
  launch(k, {{2}, {2}}, out, Local{0}, 0);
  EXPECT_THAT(read<int>(out), ElementsAre(7, 7));
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, k, device, CL_KERNEL_LOCAL_MEM_SIZE), 0U);
  launch(k, {{2}, {2}}, out, Local{8}, 1);
  EXPECT_THAT(read<int>(out), ElementsAre(2, 1));
}

constexpr const char* tickets = R"(
    int issued;
    struct Ticket {
      int number;
      Ticket(int scale) : number(++issued * scale) {}
      ~Ticket() { issued = 0; }
    };
    Ticket second(10), third(100);
    __attribute__((init_priority(200))) Ticket first(1);
    kernel void k(global int* out) { *out = first.number++ + second.number + third.number; })";

TEST_F(Constructors, RunOnceAndInOrderWhileAnotherQueueIsHeldUp) {
  for (const char* options : {"-cl-std=CLC++", "-cl-std=CLC++2021 -cl-opt-disable"}) {
    const Program program = build(tickets, options);
    EXPECT_EQ(infoText(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
    EXPECT_TRUE(info<cl_bool>(clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
    const Kernel k = create(clCreateKernel, program, "k");
    const Buffer late = buffer(sizeof(int));
    const Buffer early = buffer(sizeof(int));
    const Queue held = makeQueue(0);
    const Event gate = create(clCreateUserEvent, context);
    setArguments(k, late);
    check(clEnqueueTask(held, k, 1, gate.list(), nullptr), "clEnqueueTask");
    launch(k, {{1}}, early);
    EXPECT_THAT(read<int>(early), ElementsAre(321));
    check(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
    check(clFinish(held), "clFinish");
    EXPECT_THAT(read<int>(late), ElementsAre(322));
  }
}

TEST_F(Constructors, OfAStaticLocalRunsWhenItIsFirstReached) {
  const Kernel k = kernel(R"(
      struct Sum { int value; Sum(int start) : value(10 * start) {} };
      kernel void k(global int* out, int x) { static Sum sum(x); *out = sum.value += x; })",
                          "k", "-cl-std=CLC++2021");
  const Buffer out = buffer(sizeof(int));
  for (const int x : {1, 2}) launch(k, {{1}}, out, x);
  EXPECT_THAT(read<int>(out), ElementsAre(13));
}

TEST_F(Constructors, OfEveryLinkedModuleRun) {
  std::vector<Program> parts;
  for (const char* source : {"int twice(int x) { return 2 * x; } int a = twice(3);",
                             "extern int a; int twice(int); int b = twice(a) + 1;"
                             "kernel void k(global int* out) { *out = b; }"}) {
    parts.emplace_back(create(clCreateProgramWithSource, context, 1, &source, nullptr));
    check(clCompileProgram(parts.back(), 0, nullptr, "-cl-std=CLC++", 0, nullptr, nullptr, nullptr, nullptr),
          "clCompileProgram");
  }
  const cl_program inputs[] = {parts[0], parts[1]};
  const Program linked = create(clLinkProgram, context, 0, nullptr, "", 2, inputs, nullptr, nullptr);
  const Buffer out = buffer(sizeof(int));
  launch(Kernel(create(clCreateKernel, linked, "k")), {{1}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(13));
}

}  // namespace
}  // namespace scoria::test
