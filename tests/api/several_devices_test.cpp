#include "tests/api/bytes.hpp"
#include "tests/support/extensions.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

/// A context of two devices. The test's set-up lists each Vulkan driver twice, so one device is enough.
struct SeveralDevices : OpenClTest {
  void SetUp() override {
    cl_device_id devices[2];
    cl_uint count = 0;
    ASSERT_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    ASSERT_GE(count, 2);
    device = devices[0];
    context = create(clCreateContext, nullptr, 2, devices, nullptr, nullptr);
    queue = makeQueue(0);
    other = create(clCreateCommandQueue, context, devices[1], 0);
  }

  Queue other;
};

TEST_F(SeveralDevices, ContentFollowsTheCommands) {
  const char* source = "kernel void k(global int* x, int y) { x += get_global_id(0); *x = *x * 2 + y; }";
  const Program program = create(clCreateProgramWithSource, context, 1, &source, nullptr);
  ASSERT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const Kernel step = create(clCreateKernel, program, "k");
  const size_t count = 300'000;
  const Buffer memory = buffer(std::vector<int>(count, 1));
  Event previous = fill(queue, buffer(4), 0);
  int expected = 1;
  for (int i = 0; i < 6; ++i) {
    setArguments(step, memory, i);
    Event next;
    ASSERT_CL(clEnqueueNDRangeKernel(i % 2 == 0 ? other : queue, step, 1, nullptr, &count, nullptr, 1,
                                     previous.list(), next.out()));
    previous = std::move(next);
    expected = expected * 2 + i;
  }
  EXPECT_TRUE(read<int>(memory) == std::vector<int>(count, expected));
}

TEST_F(SeveralDevices, WriteTheirOwnSubBuffersAtOnce) {
  const Buffer memory = buffer(Bytes(384, 9));
  const Buffer low = subBuffer(memory, 0, 128), high = subBuffer(memory, 128, 128);
  for (int i = 0; i <= 20; ++i) {
    fill(queue, low, i);
    fill(other, high, 2 * i);
  }
  ASSERT_CL(clFinish(other));
  Bytes expected(384, 9);
  std::fill_n(&expected[0], 128, 20);
  std::fill_n(&expected[128], 128, 40);
  EXPECT_EQ(read<uint8_t>(memory), expected);
}

TEST_F(SeveralDevices, OneMapsAndAnotherUnmaps) {
  const Buffer memory = buffer(Bytes(8, 1));
  ASSERT_CL(clEnqueueMigrateMemObjects(other, 1, memory.list(), 0, 0, nullptr, nullptr));
  fill(other, memory, 2);
  auto* const bytes = static_cast<uint8_t*>(create(clEnqueueMapBuffer, other, memory, CL_TRUE,
                                                   CL_MAP_READ | CL_MAP_WRITE, 2, 3, 0, nullptr, nullptr));
  bytes[1] += 5;
  ASSERT_CL(clEnqueueUnmapMemObject(queue, memory, bytes, 0, nullptr, nullptr));
  EXPECT_EQ(read<uint8_t>(memory), (Bytes{2, 2, 2, 7, 2, 2, 2, 2}));
}

TEST_F(SeveralDevices, ContentFollowsDeviceAddresses) {
  const char* source = "kernel void k(global int* p, ulong q) { *p += 1; *(global int*)q *= 3; }";
  const Program program = create(clCreateProgramWithSource, context, 1, &source, nullptr);
  ASSERT_CL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const Kernel step = create(clCreateKernel, program, "k");
  const cl_mem_properties addressed[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
  int one = 1;
  const auto make = [&] {
    return create(clCreateBufferWithProperties, context, addressed, CL_MEM_COPY_HOST_PTR, 4, &one);
  };
  const Buffer direct = make(), indirect = make();
  for (const size_t index : {1, 0, 1}) {
    const auto addressOf = [&](cl_mem memory) {
      return info<std::array<cl_ulong, 2>>(clGetMemObjectInfo, memory, CL_MEM_DEVICE_ADDRESS_EXT)[index];
    };
    const cl_ulong reached = addressOf(indirect);
    ASSERT_CL(EXTENSION(clSetKernelArgDevicePointerEXT)(step, 0, addressOf(direct)));
    setArgument(step, 1, reached);
    ASSERT_CL(clSetKernelExecInfo(step, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof reached, &reached));
    ASSERT_CL(clEnqueueTask(index == 0 ? queue : other, step, 0, nullptr, nullptr));
    ASSERT_CL(clFinish(index == 0 ? queue : other));
  }
  EXPECT_EQ(read<int>(direct), std::vector{4});
  EXPECT_EQ(read<int>(indirect), std::vector{27});
}

TEST_F(SeveralDevices, EveryLevelOfAnImageFollowsTheCommands) {
  const Buffer image =
      makeImage(context, {CL_R, CL_UNORM_INT8}, {CL_MEM_OBJECT_IMAGE2D, 4, 2, 0, 0, 0, 0, 2});
  writeImage(queue, image, {4, 2, 1}, Bytes(8, 1));
  writeImage(queue, image, {2, 1, 1}, {2, 3}, {0, 0, 1});
  writeImage(other, image, {1, 2, 1}, {4, 5}, {3, 0, 0});
  EXPECT_EQ(readImage(queue, image, {4, 2, 1}), (Bytes{1, 1, 1, 4, 1, 1, 1, 5}));
  EXPECT_EQ(readImage(other, image, {2, 1, 1}, {0, 0, 1}), (Bytes{2, 3}));
}

}  // namespace
}  // namespace scoria::test
