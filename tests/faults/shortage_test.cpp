// Every allocation fails once, and each call is made again until it succeeds.

#include <future>

#include "tests/api/bytes.hpp"
#include "tests/faults/child.hpp"
#include "tests/faults/faulty_device.hpp"
#include "tests/support/extensions.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

using faulty::Shortage;
using enum Shortage::Of;

constexpr char source[] = R"(
  typedef struct { int values[100]; } Spilled;
  constant uchar steps[] = {1, 2};
  kernel void add(global uchar* to, global const uchar* from, Spilled s) {
    to[get_global_id(0)] = from[get_global_id(0)] + steps[s.values[99]];
    if (s.values[0]) printf("never");
  }
  kernel void copy(global uchar* to, global const uchar* from) { to[get_global_id(0)] = from[get_global_id(0)]; }
  kernel void sample(global uchar* to, read_only image2d_t image, read_only image1d_buffer_t row) {
    const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
    to[0] = convert_uchar_rte(255 * read_imagef(image, linear, (float2)0.5f).x);
    to[1] = convert_uchar_rte(255 * read_imagef(row, 0).x);
  }
)";

class Sweep {
 public:
  explicit Sweep(Shortage shortage) : shortage_(shortage) {
    check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr), "clGetDeviceIDs");
    context_ = make(clCreateContext, nullptr, 1, &device_, nullptr, nullptr);
    queue_ = make(clCreateCommandQueue, context_, device_, CL_QUEUE_PROFILING_ENABLE);
    const char* text = source;
    program_ = make(clCreateProgramWithSource, context_, 1, &text, nullptr);
    persist([&] { return clBuildProgram(program_, 0, nullptr, "", nullptr, nullptr); });
  }

  void useBuffers(size_t size) {
    Bytes data = randomBytes(size, size), hosted(size);
    const Buffer first = make(clCreateBuffer, context_, CL_MEM_COPY_HOST_PTR, size, data.data());
    const Buffer second = make(clCreateBuffer, context_, CL_MEM_USE_HOST_PTR, size, hosted.data());
    enqueue(clEnqueueWriteBuffer, second, CL_FALSE, 0, size, data.data());
    EXPECT_TRUE(read(second, size) == data);

    const Kernel add = make(clCreateKernel, program_, "add");
    const size_t items = 64;
    setArguments(add, second, first, std::array<int, 100>{});
    enqueue(clEnqueueNDRangeKernel, add, 1, nullptr, &items, nullptr);
    const Triple from{200}, to{100}, column{1, 100, 1};
    enqueue(clEnqueueCopyBufferRect, first, second, from.data(), to.data(), column.data(), 2, 0, 2, 0);
    enqueue(clEnqueueFillBuffer, second, data.data(), 16, 512, 32);
    Bytes expected = data;
    for (size_t i = 0; i < items; ++i) ++expected[i];
    for (size_t i = 0; i < 200; i += 2) expected[100 + i] = data[200 + i];
    for (size_t i = 0; i < 32; ++i) expected[512 + i] = data[i % 16];
    EXPECT_TRUE(read(second, size) == expected);

    for (const cl_mem memory : {first.get(), second.get()}) {
      const size_t part = size / 3;
      void* mapped = make(clEnqueueMapBuffer, queue_, memory, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                          part, 0, nullptr, nullptr);
      std::fill_n(static_cast<uint8_t*>(mapped), part, 7);
      enqueue(clEnqueueUnmapMemObject, memory, mapped);
      EXPECT_TRUE(read(memory, part) == Bytes(part, 7));
    }
  }

  void useImages() {
    Bytes data = randomBytes(300 * 300, 1), found(data.size());
    const cl_image_format format{CL_R, CL_UNORM_INT8};
    const Buffer texels = make(clCreateBuffer, context_, CL_MEM_COPY_HOST_PTR, 64, &data[5]);
    const cl_image_desc square{CL_MEM_OBJECT_IMAGE2D, 300, 300};
    const cl_image_desc line{.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 64, .buffer = texels};
    const Buffer image = make(clCreateImage, context_, CL_MEM_COPY_HOST_PTR, &format, &square, data.data());
    const Buffer row = make(clCreateImage, context_, 0, &format, &line, nullptr);
    const Buffer out = make(clCreateBuffer, context_, 0, 2, nullptr);
    const Kernel sample = make(clCreateKernel, program_, "sample");
    setArguments(sample, out, image, row);
    enqueue(clEnqueueTask, sample);
    EXPECT_EQ(read(out, 2), (Bytes{data[0], data[5]}));
    enqueue(clEnqueueReadImage, image, CL_TRUE, Triple{}.data(), regionOf(square).data(), 0, 0, found.data());
    EXPECT_TRUE(found == data);
  }

  void useEvents() {
    const Queue unordered =
        make(clCreateCommandQueue, context_, device_, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const Buffer memory = make(clCreateBuffer, context_, 0, 4, nullptr);
    for (const cl_command_queue queue : {queue_.get(), unordered.get()}) {
      cl_int status = CL_OUT_OF_HOST_MEMORY;
      for (uint8_t value = 1; status != CL_COMPLETE; ++value) {
        const Event gate = make(clCreateUserEvent, context_);
        Event filled;
        persist([&] {
          return clEnqueueFillBuffer(queue, memory, &value, 1, 0, 4, 1, gate.list(), filled.out());
        });
        persist([&] { return clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr); });
        persist([&] { return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr); });
        std::promise<cl_int> completion;
        const auto callback = [](cl_event, cl_int given, void* promise) {
          std::promise(std::move(*static_cast<std::promise<cl_int>*>(promise))).set_value(given);
        };
        std::future<cl_int> called = completion.get_future();
        persist([&] { return clSetEventCallback(filled, CL_COMPLETE, callback, &completion); });
        const bool struck = starved([&] {
          EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
          status = called.get();
        });
        clFinish(queue);
        ASSERT_TRUE(status == CL_COMPLETE || (struck && isRightFailure(status))) << status;
        if (status == CL_COMPLETE) EXPECT_EQ(read(memory, 4), Bytes(4, value));
      }
    }
  }

  void useExtensions() {
    const size_t items = 64;
    const Buffer first = make(clCreateBuffer, context_, 0, items, nullptr);
    const Buffer second = make(clCreateBuffer, context_, 0, items, nullptr);
    const Kernel copy = make(clCreateKernel, program_, "copy");
    setArguments(copy, second, first);
    const uint8_t five = 5;
    const auto commands = make(EXTENSION(clCreateCommandBufferKHR), 1, queue_.list(), nullptr);
    const auto record = [&](auto function, const auto&... arguments) {
      persist(
          [&] { return function(commands, nullptr, nullptr, arguments..., 0, nullptr, nullptr, nullptr); });
    };
    record(EXTENSION(clCommandFillBufferKHR), first, &five, 1, 0, items);
    record(EXTENSION(clCommandNDRangeKernelKHR), copy, 1, nullptr, &items, nullptr);
    persist([&] { return EXTENSION(clFinalizeCommandBufferKHR)(commands); });
    for (int i = 0; i < 2; ++i) {
      enqueue([&](cl_command_queue, auto... events) {
        return EXTENSION(clEnqueueCommandBufferKHR)(0, nullptr, commands, events...);
      });
    }
    EXPECT_EQ(read(second, items), Bytes(items, 5));
    starved([&] { EXPECT_CL(EXTENSION(clReleaseCommandBufferKHR)(commands)); });

    if (info<cl_bitfield>(clGetDeviceInfo, device_, CL_DEVICE_SVM_CAPABILITIES) == 0) return;
    uint8_t* shared = nullptr;
    while (starved([&] { shared = static_cast<uint8_t*>(clSVMAlloc(context_, 0, items, 0)); }) && !shared) {
    }
    ASSERT_NE(shared, nullptr);
    persist([&] { return clSetKernelArgSVMPointer(copy, 0, shared); });
    enqueue(clEnqueueNDRangeKernel, copy, 1, nullptr, &items, nullptr);
    enqueue(clEnqueueSVMMap, CL_FALSE, CL_MAP_READ, shared, items);
    EXPECT_EQ(Bytes(shared, shared + items), Bytes(items, 5));
    enqueue(clEnqueueSVMUnmap, shared);
    starved([&] { clSVMFree(context_, shared); });
  }

  /// Releasing cannot be refused, even of what commands still use.
  void releaseWhileBusy() {
    const cl_image_format format{CL_R, CL_UNORM_INT8};
    Buffer texels = make(clCreateBuffer, context_, 0, 64, nullptr);
    const cl_image_desc square{CL_MEM_OBJECT_IMAGE2D, 300, 300};
    const cl_image_desc line{.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 64, .buffer = texels};
    Buffer image = make(clCreateImage, context_, 0, &format, &square, nullptr);
    Buffer row = make(clCreateImage, context_, 0, &format, &line, nullptr);
    Kernel sample = make(clCreateKernel, program_, "sample");
    setArguments(sample, texels, image, row);
    persist([&] { return clEnqueueTask(queue_, sample, 0, nullptr, nullptr); });
    starved([&] {
      sample = nullptr;
      program_ = nullptr;
      for (Buffer* memory : {&image, &row, &texels}) *memory = nullptr;
      queue_ = nullptr;
      context_ = nullptr;
    });
  }

  int refusals = 0;

 private:
  /// Whether an allocation failed.
  bool starved(const std::function<void()>& calls) const {
    faulty::starve(shortage_);
    calls();
    return faulty::relent();
  }

  bool isRightFailure(cl_int code) const {
    if (shortage_.of != Device) return code == CL_OUT_OF_HOST_MEMORY;
    return code == CL_OUT_OF_RESOURCES || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }

  void persist(const std::function<cl_int()>& call) {
    while (true) {
      cl_int code = CL_SUCCESS;
      const bool struck = starved([&] { code = call(); });
      if (code == CL_SUCCESS) return;
      if (!struck) check(code, "a call that had all the memory that it needs");
      ++refusals;
      EXPECT_TRUE(isRightFailure(code)) << code;
    }
  }

  template <class Result, class... Parameters>
  Result make(Result (*function)(Parameters...), const auto&... arguments) {
    Result result{};
    persist([&] {
      cl_int code = CL_SUCCESS;
      result = function(arguments..., &code);
      return code;
    });
    return result;
  }

  void enqueue(auto function, const auto&... arguments) {
    persist([&] {
      Event event;
      if (const cl_int code = function(queue_, arguments..., 0, nullptr, event.out())) return code;
      while (clWaitForEvents(1, event.list()) == CL_OUT_OF_HOST_MEMORY) faulty::relent();
      clFinish(queue_);
      return statusOf(event);
    });
  }

  Bytes read(cl_mem memory, size_t size) {
    Bytes bytes(size);
    enqueue(clEnqueueReadBuffer, memory, CL_FALSE, 0, size, bytes.data());
    return bytes;
  }

  const Shortage shortage_;
  cl_platform_id platform = nullptr;
  cl_device_id device_ = nullptr;
  Context context_;
  Queue queue_;
  Program program_;
};

void sweep(Shortage shortage, bool isDiscrete) {
  setenv("SCORIA_DEVICE_TYPE", "gpu", 1);  // A CPU device uses no Vulkan sampler.
  faulty::enable(isDiscrete);
  Sweep sweep(shortage);
  for (const size_t size : {1000, 300000, 4000000}) sweep.useBuffers(size);
  sweep.useImages();
  sweep.useEvents();
  sweep.useExtensions();
  sweep.releaseWhileBusy();
  std::printf("%d calls failed\n", sweep.refusals);
  if (shortage.of == Heap) {
    EXPECT_GT(sweep.refusals, 500);
    return;
  }
  const std::set<std::string> starved = faulty::starvedFunctions();
  for (const char* function : {"vkCreateDevice", "vkAllocateMemory", "vkCreateBuffer", "vkCreateImage",
                               "vkCreateBufferView", "vkCreateSampler", "vkAllocateDescriptorSets",
                               "vkCreateComputePipelines", "vkCreateQueryPool", "vkQueueSubmit"}) {
    EXPECT_TRUE(starved.contains(function)) << function;
  }
  std::printf("%zu Vulkan functions ran short\n", starved.size());
}

CHILD_TEST(Shortage, OfHostMemory) { sweep({.of = Host, .lasts = true}, false); }
CHILD_TEST(Shortage, OfDeviceMemory) { sweep({.lasts = true}, true); }
CHILD_TEST(Shortage, OfHostMemoryForAMoment) { sweep({.of = Host}, true); }
CHILD_TEST(Shortage, OfDeviceMemoryForAMoment) { sweep({}, false); }
CHILD_TEST(Shortage, OfTheHeap) { sweep({.of = Heap, .lasts = true}, true); }
CHILD_TEST(Shortage, OfTheHeapForAMoment) { sweep({.of = Heap}, false); }

}  // namespace
}  // namespace scoria::test
