#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/fixture.hpp"

namespace scoria::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr const char* scales = R"(
  kernel void k(global int* restrict out, constant int* in, local int* scratch, short factor) {
    *scratch = in ? *in : -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = *scratch * factor;
  })";

struct Kernels : OpenClTest {
  cl_int launchCode(cl_kernel kernel, const Range& range) const {
    const auto list = [](const std::vector<size_t>& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    return clEnqueueNDRangeKernel(queue, kernel, range.global.size(), list(range.offset), list(range.global),
                                  list(range.local), 0, nullptr, nullptr);
  }

  /// Runs `body`, which has the work-item's linear index in `i`, and gives what it added to `out`.
  std::vector<int> cover(const std::string& body, const Range& range, const char* options = "") const {
    const size_t items = std::reduce(range.global.begin(), range.global.end(), size_t{1}, std::multiplies());
    const Buffer out = buffer(std::vector<int>(items + 300));
    const std::string source = R"(
      #define ID(axis) (get_global_id(axis) - get_global_offset(axis))
      kernel void k(global int* out) {
        size_t i = (ID(2) * get_global_size(1) + ID(1)) * get_global_size(0) + ID(0);)" +
                               body + "}";
    launch(kernel(source, "k", options), range, out);
    std::vector<int> values = read<int>(out);
    EXPECT_THAT(std::vector(values.begin() + items, values.end()), Each(0));
    values.resize(items);
    return values;
  }
};

TEST_F(Kernels, ChecksArguments) {
  const Kernel k = kernel(scales);
  const Buffer out = buffer(4);
  const int wide = 1;
  EXPECT_EQ(clSetKernelArg(k, 4, 4, &wide), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(k, 0, 4, out.list()), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(k, 0, sizeof(cl_mem), queue.list()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(k, 0, sizeof(cl_mem), Session().buffer(4).list()), CL_INVALID_CONTEXT);
  EXPECT_EQ(clSetKernelArg(k, 2, 4, &wide), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(k, 3, 4, &wide), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(k, 3, 2, nullptr), CL_INVALID_ARG_VALUE);
  setArguments(k, out, Buffer(), Local{4});
  EXPECT_EQ(launchCode(k, {{1}}), CL_INVALID_KERNEL_ARGS);
  setArguments(k, out, Buffer(), Local{SIZE_MAX}, short{3});
  EXPECT_EQ(launchCode(k, {{1}}), CL_OUT_OF_RESOURCES);
  setArguments(k, out, buffer(4), Local{4});
  EXPECT_EQ(launchCode(k, {{1}}), CL_INVALID_KERNEL_ARGS) << "argument 1 has been released";
  launch(k, {{1}}, out, Buffer());
  EXPECT_THAT(read<int>(out), ElementsAre(-3));
}

TEST_F(Kernels, ACloneHasTheArgumentsAndThenItsOwn) {
  const Kernel original = kernel(scales);
  const Buffer out = buffer(4);
  const Buffer in = buffer(std::vector{5});
  setArguments(original, out, in, Local{4}, short{2});
  const Kernel clone = create(clCloneKernel, original);
  setArgument(original, 3, short{3});
  ASSERT_EQ(clEnqueueTask(queue, clone, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_THAT(read<int>(out), ElementsAre(10));
}

TEST_F(Kernels, DescribesItself) {
  const Kernel k = kernel(scales, "k", "-cl-kernel-arg-info");
  EXPECT_EQ(infoText(clGetKernelArgInfo, k, 3, CL_KERNEL_ARG_NAME), "factor");
  EXPECT_EQ(infoText(clGetKernelArgInfo, k, 1, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_EQ(info<cl_uint>(clGetKernelArgInfo, k, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
            CL_KERNEL_ARG_ADDRESS_LOCAL);
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, k, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(clGetKernelArgInfo(kernel(scales), 0, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  setArgument(k, 2, Local{100});
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, k, nullptr, CL_KERNEL_LOCAL_MEM_SIZE), 100U);
}

TEST_F(Kernels, PaddingBetweenLocalArgumentsCountsAsLocalMemory) {
  const auto k = kernel(R"(
    kernel void k(global int* out, local int* first, local int* second) {
      (out[0] ? first : second)[get_local_id(0)] = 7;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[0] = second[0];
    })");
  const auto out = buffer(std::vector<int>{0});
  const auto all = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  const size_t one = 1;
  setArguments(k, out, Local{4}, Local{all - 4});
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, k, 1, nullptr, &one, &one, 0, nullptr, nullptr),
            CL_OUT_OF_RESOURCES);
  launch(k, {{1}}, out, Local{4}, Local{all - 128});
  EXPECT_EQ(read<int>(out)[0], 7);
}

TEST_F(Kernels, WorkGroupFunctionsCountAsLocalMemory) {
  const Kernel k = kernel(R"(
    kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global long* out, local long* own) {
      size_t i = get_local_id(0);
      own[i] = work_group_scan_inclusive_add(out[i]);
      out[i] = work_group_broadcast(own[i], 3) + work_group_broadcast((int)i, 1);
    })",
                          "k", "-cl-std=CL3.0");
  const auto scratch = info<cl_ulong>(clGetKernelWorkGroupInfo, k, nullptr, CL_KERNEL_LOCAL_MEM_SIZE);
  EXPECT_EQ(scratch, 4 * sizeof(cl_long) + sizeof(cl_int));
  const auto all = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  const Buffer out = buffer(std::vector<cl_long>{1, 2, 3, 4});
  setArguments(k, out, Local{all});
  EXPECT_EQ(launchCode(k, {{4}}), CL_OUT_OF_RESOURCES);
  launch(k, {{4}}, out, Local{all - 64});
  EXPECT_THAT(read<cl_long>(out), Each(11));
}

TEST_F(Kernels, RefusesAHugePrivateArray) {
  const Kernel k = kernel("kernel void k(global int* p) { int a[1 << 28]; a[p[0]] = p[1]; p[2] = a[p[3]]; }");
  const Buffer values = buffer(std::vector<int>(4));
  setArguments(k, values);
  EXPECT_EQ(launchCode(k, {{1}}), CL_OUT_OF_RESOURCES);
}

TEST_F(Kernels, ChecksTheRange) {
  const Kernel k = kernel("kernel void k() {}");
  const auto most = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_EQ(launchCode(k, {{}}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(launchCode(k, {{1, 1, 1, 1}}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(launchCode(k, {{10}, {4}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launchCode(k, {{10}, {0}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launchCode(k, {{most, 2}, {most / 2 + 1, 2}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launchCode(k, {{size_t{1} << 32}, {size_t{1} << 32}}), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(launchCode(k, {{2}, {}, {SIZE_MAX}}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(launchCode(k, {{SIZE_MAX, SIZE_MAX}}), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(launchCode(k, {{4, 0}}), CL_SUCCESS);
}

TEST_F(Kernels, ARequiredGroupSizeIsUsedAndEnforced) {
  const Kernel k = kernel(
      "kernel __attribute__((reqd_work_group_size(2, 3, 1))) void k(global int* out) {"
      "  *out = get_num_groups(0) * 10 + get_num_groups(1); }");
  const Buffer out = buffer(4);
  launch(k, {{8, 9}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(43));
  EXPECT_EQ(launchCode(k, {{8, 9}, {2, 1}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launchCode(k, {{8}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_F(Kernels, EachWorkItemRunsOnceWhateverTheRange) {
  const Range ranges[] = {{{1}},
                          {{10007}},
                          {{37, 41}},
                          {{3, 5, 67}, {}, {7, size_t{1} << 40, 1}},
                          {{70001}, {1}},
                          {{1, 70001}, {1, 1}},
                          {{2, 1, 70001}, {2, 1, 1}}};
  for (const Range& range : ranges) {
    SCOPED_TRACE(testing::PrintToString(range.global));
    EXPECT_THAT(cover("out[i] += 1;", range), Each(1));
    EXPECT_THAT(cover("out[i] += get_group_id(0) * get_local_size(0) + get_local_id(0) == ID(0);", range),
                Each(1));
  }
}

TEST_F(Kernels, TheLastGroupsMayBeSmaller) {
  EXPECT_THAT(
      cover("out[i] = get_enqueued_local_size(0) * 1000 + get_group_id(0) * 100 + get_local_size(0) * 10 +"
            "get_local_size(1);",
            {{3, 3}, {2, 2}, {5, 6}}, "-cl-std=CL3.0"),
      ElementsAre(2022, 2022, 2112, 2022, 2022, 2112, 2021, 2021, 2111));
}

TEST_F(Kernels, TwoArgumentsMayBeOneBuffer) {
  const Kernel k = kernel(
      "kernel void k(global int* a, global const int* b) { a[0] = 7; a[1] = b[0]; a[0] = 8; a[2] = b[0]; }");
  const Buffer a = buffer(std::vector{1, 0, 0});
  const Buffer b = buffer(std::vector{2});
  launch(k, {{1}}, a, b);
  EXPECT_THAT(read<int>(a), ElementsAre(8, 2, 2));
  launch(k, {{1}}, a, a);
  EXPECT_THAT(read<int>(a), ElementsAre(8, 7, 8));
}

TEST_F(Kernels, ALaunchKeepsItsArgumentsAndItsProgram) {
  const Event gate = create(clCreateUserEvent, context);
  ASSERT_EQ(clEnqueueBarrierWithWaitList(queue, 1, gate.list(), nullptr), CL_SUCCESS);
  const Buffer out = buffer(std::vector{0});
  {
    // Too large for push constants.
    struct Big {
      int values[500];
    } big{};
    const Kernel k = kernel(
        "struct Big { int values[500]; }; constant int table[] = {0, 1, 10};"
        "kernel void k(global int* out, struct Big big) { *out += table[big.values[499]]; }");
    for (big.values[499] = 1; big.values[499] <= 2; ++big.values[499]) launch(k, {{1}}, out, big);
  }
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_THAT(read<int>(out), ElementsAre(11));
}

TEST_F(Kernels, SubGroupsHaveTheirStatedSizeInTheLargestGroup) {
  if (info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_NUM_SUB_GROUPS) == 0) GTEST_SKIP();
  const Kernel k =
      kernel("kernel void k(global uint* out) { out[get_local_id(0)] = sub_group_reduce_add(1U); }", "k",
             "-cl-std=CL3.0");
  const size_t items = info<size_t>(clGetKernelWorkGroupInfo, k, device, CL_KERNEL_WORK_GROUP_SIZE);
  const Buffer out = buffer(items * sizeof(cl_uint));
  launch(k, {{items}, {items}}, out);
  EXPECT_THAT(read<cl_uint>(out),
              Each(info<size_t>(clGetKernelSubGroupInfo, k, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                sizeof items, &items)));
}

TEST_F(Kernels, PrintsByTheTimeTheCommandCompletes) {
  const Kernel k = kernel(
      R"(kernel void k(int n) { printf("%s %d %.1v2hlf\n", n ? "one" : "none", n, (float2)(n, 0.5f)); })");
  testing::internal::CaptureStdout();
  launch(k, {{1}}, 0);
  launch(k, {{2}}, 1);
  finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "none 0 0.0,0.5\none 1 1.0,0.5\none 1 1.0,0.5\n");
}

TEST_F(Kernels, PrintfHasRoomForManyShortCalls) {
  constexpr size_t calls = 100'000;
  const Kernel k = kernel(R"(kernel void k() { printf("%c", 'a'); })");
  testing::internal::CaptureStdout();
  launch(k, {{calls}});
  finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout().size(), calls);
}

TEST_F(Kernels, PrintfThatDoesNotFitFailsAndLeavesWholeLines) {
  const Kernel k =
      kernel(R"(kernel void k(global int* printed) { if (printf("%d\n", 7) == 0) atomic_inc(printed); })");
  const Buffer printed = buffer(std::vector{0});
  const size_t calls = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_PRINTF_BUFFER_SIZE) / 8;
  testing::internal::CaptureStdout();
  launch(k, {{calls}}, printed);
  const size_t lines = read<int>(printed)[0];
  EXPECT_EQ(testing::internal::GetCapturedStdout().size(), 2 * lines);
  EXPECT_GT(lines, 0U);
  EXPECT_LT(lines, calls);
}

}  // namespace
}  // namespace scoria::test
