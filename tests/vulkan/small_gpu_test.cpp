// The driver on the least device that it accepts.

#include <algorithm>
#include <cstdlib>

#include "tests/support/fixture.hpp"

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/device.hpp"

namespace scoria::test {
namespace {

const int setenvStatus = setenv("SCORIA_DISABLE", "all", 1);

using SmallGpu = OpenClTest;

TEST_F(SmallGpu, StoresNeighbouringBytesFromMoreGroupsThanOneDispatchHas) {
  constexpr size_t count = 70001;
  std::vector<uint8_t> expected(count + 3, 0xee);
  const Buffer out = buffer(expected);
  launch(kernel("kernel void k(global uchar* out) { out[get_global_id(0) + 1] = get_group_id(0) % 251; }"),
         {{count}, {1}}, out);
  for (size_t i = 0; i < count; ++i) expected[i + 1] = i % 251;
  EXPECT_TRUE(read<uint8_t>(out) == expected);
}

TEST_F(SmallGpu, HasTheEmbeddedProfileWithLongIntegers) {
  ASSERT_EQ(setenvStatus, 0);
  EXPECT_EQ(infoText(clGetDeviceInfo, device, CL_DEVICE_PROFILE), "EMBEDDED_PROFILE");
  EXPECT_EQ(infoText(clGetPlatformInfo, platform, CL_PLATFORM_PROFILE), "EMBEDDED_PROFILE");
  EXPECT_EQ(info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE), 16U << 10);
  EXPECT_TRUE(hasExtension("cles_khr_int64"));
  const Buffer out = buffer(sizeof(int));
  launch(kernel("kernel void k(global int* out) { *out = __EMBEDDED_PROFILE__ + 2 * cles_khr_int64; }"),
         {{1}}, out);
  EXPECT_EQ(read<int>(out).front(), 3);
}

TEST_F(SmallGpu, HoldsMoreBuffersThanVulkanAllowsAllocations) {
  vulkan::Device& gpu =
      vulkan::Device::open(*std::ranges::find_if(vulkan::physicalDevices(), &vulkan::PhysicalDevice::usable));
  std::vector<std::shared_ptr<vulkan::Buffer>> buffers(5000);
  for (std::shared_ptr<vulkan::Buffer>& one : buffers) one = gpu.createBuffer(4096);
  VmaTotalStatistics statistics;
  vmaCalculateStatistics(gpu.bufferPool().allocator(), &statistics);
  EXPECT_GE(statistics.total.statistics.allocationCount, buffers.size());
  EXPECT_LT(statistics.total.statistics.blockCount, 16U);
}

}  // namespace
}  // namespace scoria::test
