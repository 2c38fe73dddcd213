// Semaphores, and memory that is imported from a file. The example shares with a Vulkan device of its own.

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>

#include "tests/api/bytes.hpp"
#include "tests/api/vulkan_calls.hpp"
#include "tests/support/extensions.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

struct Sharing : OpenClTest {
  ~Sharing() override {
    for (cl_semaphore_khr each : semaphores) EXTENSION(clReleaseSemaphoreKHR)(each);
  }

  cl_semaphore_khr semaphore(std::vector<cl_properties> properties = {}) {
    properties.insert(properties.end(), {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0});
    return semaphores.emplace_back(
        create(EXTENSION(clCreateSemaphoreWithPropertiesKHR), context, properties.data()));
  }
  static Event operate(decltype(&clEnqueueWaitSemaphoresKHR) function, cl_command_queue on,
                       cl_semaphore_khr object, cl_event after) {
    Event event;
    check(function(on, 1, &object, nullptr, after ? 1 : 0, after ? &after : nullptr, event.out()),
          "a semaphore command");
    return event;
  }
  Event signal(cl_semaphore_khr object, cl_event after = nullptr) {
    return operate(EXTENSION(clEnqueueSignalSemaphoresKHR), queue, object, after);
  }
  Event wait(cl_semaphore_khr object) {
    return operate(EXTENSION(clEnqueueWaitSemaphoresKHR), other, object, nullptr);
  }
  cl_ulong payload(cl_semaphore_khr object) const {
    return info<cl_ulong>(EXTENSION(clGetSemaphoreInfoKHR), object, CL_SEMAPHORE_PAYLOAD_KHR);
  }

  cl_int acquire(const Buffer& object) {
    return EXTENSION(clEnqueueAcquireExternalMemObjectsKHR)(queue, 1, object.list(), 0, nullptr, nullptr);
  }
  cl_int release(const Buffer& object) {
    return EXTENSION(clEnqueueReleaseExternalMemObjectsKHR)(queue, 1, object.list(), 0, nullptr, nullptr);
  }

  VkDevice vulkanDevice() const { return static_cast<core::Device*>(device)->vulkan().handle(); }

  /// A file for new memory of the device's.
  int exportedMemory(size_t size, uint32_t memoryType = 0, const void* chain = nullptr) const {
    const VolkDeviceTable& vk = vulkanCalls(device);
    VkDevice handle = vulkanDevice();
    constexpr auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, chain, type};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, size,
                                          memoryType};
    VkMemoryGetFdInfoKHR source{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .handleType = type};
    int file = -1;
    EXPECT_EQ(vk.vkAllocateMemory(handle, &allocation, nullptr, &source.memory), VK_SUCCESS);
    EXPECT_EQ(vk.vkGetMemoryFdKHR(handle, &source, &file), VK_SUCCESS);
    vk.vkFreeMemory(handle, source.memory, nullptr);
    return file;
  }

  const Queue other = makeQueue(0);
  std::vector<cl_semaphore_khr> semaphores;
};

TEST_F(Sharing, AWaitFollowsItsSignalWhicheverIsEnqueuedFirst) {
  const Buffer source = buffer(Bytes{0}), destination = buffer(Bytes{0});
  cl_semaphore_khr ready = semaphore();
  for (const uint8_t round : {1, 2, 3, 4}) {
    const Event gate = create(clCreateUserEvent, context);
    const auto produce = [&] {
      fill(queue, source, round, {gate});
      signal(ready);
    };
    if (round % 2 == 0) produce();
    const Event waited = wait(ready);
    ASSERT_CL(clEnqueueCopyBuffer(other, source, destination, 0, 0, 1, 0, nullptr, nullptr));
    if (round % 2 == 1) produce();
    EXPECT_GT(statusOf(waited), CL_COMPLETE);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clFinish(other));
    EXPECT_EQ(read<uint8_t>(destination), Bytes{round});
  }
}

TEST_F(Sharing, ASemaphoreTellsItsStateAndAWaitFailsWithItsSignal) {
  cl_semaphore_khr object = semaphore();
  EXPECT_EQ(payload(object), 0);
  signal(object);
  finish();
  EXPECT_EQ(payload(object), 1);
  ASSERT_CL(clWaitForEvents(1, wait(object).list()));
  EXPECT_EQ(payload(object), 0);

  const Event gate = create(clCreateUserEvent, context);
  signal(object, gate);
  const Event waited = wait(object), orphan = wait(object);
  ASSERT_CL(clSetUserEventStatus(gate, -1));
  EXPECT_EQ(clWaitForEvents(1, waited.list()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  ASSERT_CL(EXTENSION(clReleaseSemaphoreKHR)(object));
  semaphores.clear();
  EXPECT_EQ(clWaitForEvents(1, orphan.list()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

TEST_F(Sharing, AnExportedSemaphoreCanBeImported) {
  cl_uint types[2] = {};
  ASSERT_CL(
      clGetDeviceInfo(device, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, sizeof types, types, nullptr));
  EXPECT_EQ(types[0] != 0, hasExtension("cl_khr_external_semaphore"));
  if (types[0] == 0) GTEST_SKIP() << "the device exports no semaphores";
  for (const cl_uint type : std::span(types, types[1] == 0 ? 1 : 2)) {
    cl_semaphore_khr exported = semaphore({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0});
    for (const uint8_t round : {1, 2}) {
      const Buffer memory = buffer(1 << 24);
      const Event filled = fill(queue, memory, round);
      signal(exported);
      int file = -1;
      ASSERT_CL(
          EXTENSION(clGetSemaphoreHandleForTypeKHR)(exported, device, type, sizeof file, &file, nullptr));
      ASSERT_CL(clWaitForEvents(1, wait(semaphore({type, static_cast<cl_properties>(file)})).list()));
      EXPECT_EQ(statusOf(filled), CL_COMPLETE);
    }
  }
}

/// Under the layer of tests/support/sync_files.cpp, an eventfd passes for a sync file.
struct SyncFiles : Sharing {
  static constexpr cl_properties type = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;

  void SetUp() override {
    const char* const layers = std::getenv("VK_INSTANCE_LAYERS");
    if (!layers || !std::string_view(layers).ends_with("sync_files")) GTEST_SKIP() << "the layer is absent";
    ASSERT_TRUE(hasExtension("cl_khr_external_semaphore_sync_fd"));
  }

  cl_semaphore_khr imported(int file) { return semaphore({type, static_cast<cl_properties>(file)}); }
  cl_int reimport(cl_semaphore_khr object, int file) const {
    return EXTENSION(clReImportSemaphoreSyncFdKHR)(object, nullptr, file);
  }
  cl_int exportTo(int& file, cl_semaphore_khr object) const {
    return EXTENSION(clGetSemaphoreHandleForTypeKHR)(object, device, type, sizeof file, &file, nullptr);
  }
  static bool signalsWithin(int milliseconds, int file) {
    pollfd readable{file, POLLIN};
    return poll(&readable, 1, milliseconds) > 0;
  }
};

TEST_F(SyncFiles, AnExportedOneFollowsTheImportedOneThatItsQueueWaitsFor) {
  const Buffer memory = buffer(Bytes{0});
  cl_semaphore_khr in = imported(-1), out = semaphore({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0});
  for (const uint8_t round : {1, 2}) {
    const int gate = eventfd(0, 0);
    ASSERT_CL(reimport(in, dup(gate)));
    EXPECT_EQ(payload(in), 0);
    operate(EXTENSION(clEnqueueWaitSemaphoresKHR), queue, in, nullptr);
    const Event filled = fill(queue, memory, round);
    signal(out);
    int done = -1;
    ASSERT_CL(exportTo(done, out));
    EXPECT_FALSE(signalsWithin(20, done));
    EXPECT_GT(statusOf(filled), CL_COMPLETE);
    eventfd_write(gate, 1);
    ASSERT_TRUE(signalsWithin(60'000, done));
    EXPECT_EQ(read<uint8_t>(memory), Bytes{round});
    EXPECT_EQ(payload(out), 0);
    EXPECT_EQ(close(gate) | close(done), 0);
  }
}

TEST_F(SyncFiles, AnImportIsOneSignalAndOwnsItsFile) {
  cl_semaphore_khr object = imported(-1);
  EXPECT_EQ(payload(object), 1);
  ASSERT_CL(clWaitForEvents(1, wait(object).list()));
  EXPECT_EQ(payload(object), 0);
  signal(object);
  ASSERT_CL(clWaitForEvents(1, wait(object).list()));

  const int file = eventfd(1, 0);
  ASSERT_CL(reimport(object, file));
  EXPECT_EQ(payload(object), 1);
  EXPECT_EQ(reimport(object, 1 << 20), CL_INVALID_VALUE);
  EXPECT_EQ(payload(object), 1);
  finish();
  ASSERT_CL(reimport(object, -1));
  EXPECT_EQ(fcntl(file, F_GETFD), -1);
  EXPECT_EQ(reimport(semaphore(), -1), CL_INVALID_SEMAPHORE_KHR);
}

TEST_F(SyncFiles, AnExportTakesASignalThatHasBeenSubmitted) {
  cl_semaphore_khr object = semaphore({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0});
  int file = -1;
  EXPECT_EQ(exportTo(file, object), CL_INVALID_OPERATION);
  signal(object);
  ASSERT_CL(clWaitForEvents(1, wait(object).list()));
  EXPECT_EQ(exportTo(file, object), CL_INVALID_OPERATION);

  const Event gate = create(clCreateUserEvent, context);
  const Event signalled = signal(object, gate);
  EXPECT_EQ(exportTo(file, object), CL_INVALID_OPERATION);
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_CL(exportTo(file, object));
  EXPECT_TRUE(signalsWithin(60'000, file));
  EXPECT_EQ(close(file), 0);
  EXPECT_EQ(exportTo(file, object), CL_INVALID_OPERATION);
}

TEST_F(Sharing, TwoImportsOfAFileAreTheSameMemory) {
  constexpr size_t size = 1 << 16;
  const int file = exportedMemory(size);
  const auto import = [&](cl_properties given) {
    const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, given, 0};
    return create(clCreateBufferWithProperties, context, properties, 0, size, nullptr);
  };
  const Buffer first = import(dup(file)), second = import(file);
  ASSERT_CL(acquire(first));
  launch(kernel("kernel void k(global int* x) { x[get_global_id(0)] = 9; }"), {{size / 4}}, first);
  ASSERT_CL(release(first));
  ASSERT_CL(acquire(second));
  EXPECT_EQ(read<int>(second), std::vector(size / 4, 9));
  ASSERT_CL(release(second));
  EXPECT_EQ(acquire(buffer(4)), CL_INVALID_MEM_OBJECT);
}

/// Imports images of one texel, and notes how the driver creates them.
struct ImportedImages : Sharing {
  ImportedImages() {
    real = std::exchange(vulkanCalls(device).vkCreateImage, [](VkDevice handle, const VkImageCreateInfo* info,
                                                               auto... rest) {
      const auto* list = static_cast<const VkImageFormatListCreateInfo*>(info->pNext);
      created = {info->format, info->flags, {list->pViewFormats, list->pViewFormats + list->viewFormatCount}};
      return real(handle, info, rest...);
    });
  }
  ~ImportedImages() override { vulkanCalls(device).vkCreateImage = real; }

  /// Expects the driver to agree with an exporter that follows the documentation.
  Buffer import(cl_channel_order order, cl_mem_flags flags, const std::vector<VkFormat>& formats) {
    const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   nullptr, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkImageFormatListCreateInfo list{VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, &external,
                                           static_cast<uint32_t>(formats.size()), formats.data()};
    VkImageCreateInfo wanted{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             &list,
                             0,
                             VK_IMAGE_TYPE_2D,
                             formats[0],
                             {1, 1, 1},
                             1,
                             1,
                             VK_SAMPLE_COUNT_1_BIT,
                             VK_IMAGE_TILING_OPTIMAL,
                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    if (flags != CL_MEM_READ_ONLY) wanted.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (formats.size() > 1)
      wanted.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                            static_cast<cl_properties>(exportedImage(wanted)), 0};
    const cl_image_format format{order, CL_UNORM_INT8};
    Buffer image = create(clCreateImageWithProperties, context, properties, flags, &format, &shape, nullptr);
    EXPECT_EQ(created, std::tuple(wanted.format, wanted.flags, formats));
    EXPECT_CL(acquire(image));
    return image;
  }

  int exportedImage(const VkImageCreateInfo& info) const {
    VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO};
    EXPECT_EQ(real(vulkanDevice(), &info, nullptr, &dedicated.image), VK_SUCCESS);
    const VkImageMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                                 dedicated.image};
    VkMemoryDedicatedRequirements wish{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &wish};
    vulkanCalls(device).vkGetImageMemoryRequirements2(vulkanDevice(), &subject, &needs);
    const int file = exportedMemory(needs.memoryRequirements.size,
                                    std::countr_zero(needs.memoryRequirements.memoryTypeBits),
                                    wish.prefersDedicatedAllocation ? &dedicated : nullptr);
    vulkanCalls(device).vkDestroyImage(vulkanDevice(), dedicated.image, nullptr);
    return file;
  }

  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 1, 1};
  static inline PFN_vkCreateImage real;
  static inline std::tuple<VkFormat, VkImageCreateFlags, std::vector<VkFormat>> created;
};

TEST_F(ImportedImages, HaveTheFormatsThatTheirExporterGaveThem) {
  const Buffer srgb = import(CL_sRGBA, CL_MEM_READ_ONLY, {VK_FORMAT_R8G8B8A8_SRGB});
  const Buffer rgba = import(CL_RGBA, CL_MEM_READ_WRITE, {VK_FORMAT_R8G8B8A8_UNORM});
  const Buffer bgra =
      import(CL_BGRA, CL_MEM_WRITE_ONLY, {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM});
  const size_t zero[3] = {}, one[3] = {1, 1, 1};
  Bytes texel{255, 0, 0, 7};
  ASSERT_CL(clEnqueueWriteImage(queue, srgb, CL_TRUE, zero, one, 0, 0, texel.data(), 0, nullptr, nullptr));
  const Kernel move = kernel(
      "kernel void k(image2d_t in, write_only image2d_t out) { write_imagef(out, 0, read_imagef(in, 0)); }");
  launch(move, {{1}}, srgb, rgba);
  launch(move, {{1}}, rgba, bgra);
  ASSERT_CL(clEnqueueReadImage(queue, bgra, CL_TRUE, zero, one, 0, 0, texel.data(), 0, nullptr, nullptr));
  EXPECT_EQ(texel, (Bytes{0, 0, 255, 7}));

  shape.mem_object = rgba;
  const cl_image_format counterpart{CL_sRGBA, CL_UNORM_INT8};
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(clCreateImage(context, 0, &counterpart, &shape, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_IMAGE_FORMAT_NOT_SUPPORTED);
}

TEST_F(Sharing, AFailedImportLeavesTheFileOpen) {
  const int file = exportedMemory(4096);
  const auto codeFor = [&](std::vector<cl_mem_properties> properties, cl_mem_flags flags, size_t size) {
    properties.push_back(0);
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(clCreateBufferWithProperties(context, properties.data(), flags, size, nullptr, &code), nullptr);
    return code;
  };
  const cl_properties opaque = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, given = file;
  EXPECT_EQ(codeFor({opaque, given}, 0, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(codeFor({opaque, given}, CL_MEM_ALLOC_HOST_PTR, 4), CL_INVALID_VALUE);
  EXPECT_EQ(codeFor({opaque, given, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, given}, 0, 4),
            CL_INVALID_PROPERTY);
  EXPECT_EQ(codeFor({opaque, given, CL_MEM_DEVICE_HANDLE_LIST_KHR,
                     reinterpret_cast<cl_properties>(context.get()), 0},
                    0, 4),
            CL_INVALID_DEVICE);
  EXPECT_EQ(codeFor({opaque, 1 << 20}, 0, 4), CL_INVALID_VALUE);
  EXPECT_EQ(close(file), 0);
}

TEST_F(Sharing, AnImageLiesInTheRowsOfADmaBuf) {
  const bool isCpu = info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  if (!isCpu || !hasExtension("cl_khr_external_memory_dma_buf"))
    GTEST_SKIP() << "no file here can pass for a dma-buf";
  const int file = memfd_create("rows", 0);
  ASSERT_EQ(ftruncate(file, 4096), 0);
  auto* const words = static_cast<int*>(mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
                                          static_cast<cl_properties>(file), 0};
  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 64};
  const Buffer image = create(clCreateImageWithProperties, context, properties, 0, &format, &shape, nullptr);
  EXPECT_EQ(info<cl_mem>(clGetImageInfo, image, CL_IMAGE_BUFFER), nullptr);
  const Kernel move = kernel(
      "kernel void k(read_write image2d_t x) { write_imagei(x, (int2)(3, 2), read_imagei(x, (int2)(1, 1))); "
      "}",
      "k", "-cl-std=CL3.0");
  for (const int value : {5, 6}) {
    words[16 + 1] = value;
    ASSERT_CL(acquire(image));
    launch(move, {{1}}, image);
    ASSERT_CL(release(image));
    finish();
    EXPECT_EQ(words[2 * 16 + 3], value);
  }
  munmap(words, 4096);
}

}  // namespace
}  // namespace scoria::test
