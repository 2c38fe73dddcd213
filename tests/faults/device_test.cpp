// Shortages of memory and of threads, and the loss of the device.

#include <pthread.h>

#include <future>
#include <thread>

#include "tests/api/bytes.hpp"
#include "tests/faults/child.hpp"
#include "tests/faults/faulty_device.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

using faulty::Loss;
using faulty::Shortage;

void start(bool isDiscrete) {
  if (isDiscrete) setenv("SCORIA_DISABLE", "unified-memory", 1);
  faulty::enable();
}

constexpr char source[] = R"(
  typedef struct { int values[100]; } Spilled;
  constant uchar steps[] = {1, 2};
  kernel void add(global uchar* to, global const uchar* from, Spilled s) {
    to[get_global_id(0)] = from[get_global_id(0)] + steps[s.values[99]];
    if (s.values[0]) printf("never");
  }
  kernel void sample(global uchar* to, read_only image2d_t image, read_only image1d_buffer_t row) {
    const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
    to[0] = convert_uchar_rte(255 * read_imagef(image, linear, (float2)0.5f).x);
    to[1] = convert_uchar_rte(255 * read_imagef(row, 0).x);
  }
)";

/// Makes each call again until it succeeds, while every way by which it reaches Vulkan fails once.
class Sweep {
 public:
  explicit Sweep(Shortage shortage) : shortage_(shortage) {
    cl_platform_id platform = nullptr;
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

  int refusals = 0;

 private:
  void persist(const std::function<cl_int()>& call) {
    while (true) {
      faulty::starve(shortage_);
      const cl_int code = call();
      const bool struck = faulty::relent();
      if (code == CL_SUCCESS) return;
      if (!struck) check(code, "a call that had all the memory that it needs");
      ++refusals;
      EXPECT_TRUE(shortage_.ofHostMemory
                      ? code == CL_OUT_OF_HOST_MEMORY
                      : code == CL_OUT_OF_RESOURCES || code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
          << code;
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
      clWaitForEvents(1, event.list());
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
  cl_device_id device_ = nullptr;
  Context context_;
  Queue queue_;
  Program program_;
};

void sweep(Shortage shortage, bool isDiscrete) {
  setenv("SCORIA_DEVICE_TYPE", "gpu", 1);  // A CPU device uses no Vulkan sampler.
  start(isDiscrete);
  Sweep sweep(shortage);
  for (const size_t size : {1000, 300000, 4000000}) sweep.useBuffers(size);
  sweep.useImages();
  const std::set<std::string> starved = faulty::starvedFunctions();
  for (const char* function : {"vkCreateDevice", "vkAllocateMemory", "vkCreateBuffer", "vkCreateImage",
                               "vkCreateBufferView", "vkCreateSampler", "vkAllocateDescriptorSets",
                               "vkCreateComputePipelines", "vkCreateQueryPool", "vkQueueSubmit"}) {
    EXPECT_TRUE(starved.contains(function)) << function;
  }
  std::printf("%zu Vulkan functions ran short, and %d calls failed\n", starved.size(), sweep.refusals);
}

CHILD_TEST(Shortage, OfHostMemory) { sweep({.ofHostMemory = true, .lasts = true}, false); }
CHILD_TEST(Shortage, OfDeviceMemory) { sweep({.lasts = true}, true); }
CHILD_TEST(Shortage, OfHostMemoryForAMoment) { sweep({.ofHostMemory = true}, true); }
CHILD_TEST(Shortage, OfDeviceMemoryForAMoment) { sweep({}, false); }

CHILD_TEST(Exhaustion, ReleasedMemoryServesAgainThoughCommandsStillUseIt) {
  start(true);
  faulty::limitMemory(200 << 20);
  const Session session;
  for (const size_t size : {40 << 20, 50 << 20, 90 << 20}) {
    std::vector<Buffer> buffers;
    cl_int code = CL_SUCCESS;
    while (const cl_mem memory = clCreateBuffer(session.context, 0, size, nullptr, &code))
      fill(session.queue, subBuffer(buffers.emplace_back(memory), 0, 4), 1);
    EXPECT_EQ(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ASSERT_GE(buffers.size(), (180 << 20) / size);
    fill(session.queue, subBuffer(buffers.back(), 0, 4), 2);
  }
}

CHILD_TEST(Exhaustion, ALaterFailureOfACommandWithNoEventIsReported) {
  start(true);
  const Session session;
  const Bytes data = randomBytes(500000, 1);
  const Buffer memory = session.buffer(data.size());
  const auto write = [&](const Event& gate) {
    return clEnqueueWriteBuffer(session.queue, memory, CL_FALSE, 0, data.size(), data.data(), 1, gate.list(),
                                nullptr);
  };
  const Event gate = create(clCreateUserEvent, session.context);
  ASSERT_CL(write(gate));
  faulty::starve({.lasts = true});
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(clFinish(session.queue), CL_OUT_OF_RESOURCES);
  faulty::relent();
  ASSERT_CL(write(gate));
  EXPECT_TRUE(session.read<uint8_t>(memory) == data);
}

void allowThreads(bool allowed) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, allowed ? 8 << 20 : size_t{1} << 60);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

/// The status that the event's completion callback will be given.
std::future<cl_int> completionOf(cl_event event) {
  auto promise = std::make_unique<std::promise<cl_int>>();
  std::future<cl_int> status = promise->get_future();
  const auto callback = [](cl_event, cl_int given, void* owned) {
    std::unique_ptr<std::promise<cl_int>>(static_cast<std::promise<cl_int>*>(owned))->set_value(given);
  };
  check(clSetEventCallback(event, CL_COMPLETE, callback, promise.release()), "clSetEventCallback");
  return status;
}

CHILD_TEST(Exhaustion, OfThreadsRefusesNewCommandsAndStrandsNone) {
  const Session session;
  const Queue other = session.makeQueue(0);
  const Buffer memory = session.buffer(4);
  fill(other, memory, 1);
  const Event gate = create(clCreateUserEvent, session.context);
  std::future<cl_int> completion = completionOf(fill(session.queue, memory, 2, {gate}));

  allowThreads(false);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(other, 1, gate.list(), nullptr), CL_OUT_OF_RESOURCES);
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(completion.get(), CL_COMPLETE);
  allowThreads(true);
  EXPECT_CL(clWaitForEvents(1, fill(other, memory, 3).list()));
  EXPECT_EQ(session.read<uint8_t>(memory), Bytes(4, 3));
}

CHILD_TEST(Exhaustion, OfThreadsLeavesAPipelineToTheCaller) {
  const Session session;
  const Program program = session.build("kernel void k(global int* n) { ++*n; } kernel void other() {}");
  const Buffer memory = session.buffer(4);
  fill(session.queue, memory, 0);
  session.finish();
  allowThreads(false);
  session.launch(Kernel(create(clCreateKernel, program, "k")), {{1}}, memory);
  allowThreads(true);
  EXPECT_EQ(session.read<int>(memory), std::vector{1});
}

CHILD_TEST(Hang, HoldsUpNoEnqueueCallAfterAFirstLaunch) {
  start(true);
  const Session session;
  const Program program = session.build("kernel void k(global int* n) { ++*n; } kernel void other() {}");
  std::vector<int> host(1 << 20);
  const Buffer memory = session.buffer(host);
  session.finish();
  faulty::hang();
  fill(session.queue, memory, 0);
  ASSERT_CL(clEnqueueReadBuffer(session.queue, memory, CL_FALSE, 0, 4 * host.size(), host.data(), 0, nullptr,
                                nullptr));
  session.launch(Kernel(create(clCreateKernel, program, "k")), {{1}}, memory);
  fill(session.queue, memory, 1);
  std::_Exit(0);
}

void loseTheDevice(Loss manner, bool isDiscrete) {
  start(isDiscrete);
  const Session session;
  Bytes host(3 << 20);
  const Buffer busy = session.buffer(host.size()), idle = session.buffer(4);
  const Event before = fill(session.queue, idle, 1), gate = create(clCreateUserEvent, session.context);
  session.finish();

  faulty::hang();
  const Event during = fill(session.queue, busy, 2), deferred = fill(session.makeQueue(0), busy, 3, {gate});
  std::future<cl_int> completion = completionOf(during);
  const auto readAll = [&](cl_mem memory, size_t size) {
    return clEnqueueReadBuffer(session.makeQueue(0), memory, CL_TRUE, 0, size, host.data(), 0, nullptr,
                               nullptr);
  };
  const std::function<cl_int()> waits[] = {
      [&] { return clWaitForEvents(1, during.list()); }, [&] { return clFinish(session.queue); },
      [&] { return readAll(busy, 4); }, [&] { return readAll(busy, host.size()); },
      [&] {
        cl_int code = CL_SUCCESS;
        clEnqueueMapBuffer(session.makeQueue(0), busy, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr,
                           &code);
        return code;
      }};
  std::vector<std::future<cl_int>> waiters;
  for (const auto& wait : waits) waiters.push_back(std::async(std::launch::async, wait));
  EXPECT_EQ(completion.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);

  faulty::lose(manner);
  const auto copy = [&] {
    return clEnqueueCopyBuffer(session.makeQueue(0), busy, busy, 0, 1, 1, 0, nullptr, nullptr);
  };
  copy();
  for (std::future<cl_int>& waiter : waiters) EXPECT_LT(waiter.get(), 0);
  EXPECT_EQ(completion.get(), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(statusOf(before), CL_COMPLETE);
  EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(clWaitForEvents(1, deferred.list()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(copy(), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(readAll(idle, 4), CL_OUT_OF_RESOURCES) << "a lost device's memory is undefined";
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(clCreateContext(nullptr, 1, &session.device, nullptr, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_DEVICE_NOT_AVAILABLE);
}

CHILD_TEST(Loss, OnSubmit) { loseTheDevice(Loss::OnSubmit, false); }
CHILD_TEST(Loss, OnWait) { loseTheDevice(Loss::OnWait, true); }
CHILD_TEST(Loss, AsTheLargestValue) { loseTheDevice(Loss::LargestValue, false); }
CHILD_TEST(Loss, WhileRecording) { loseTheDevice(Loss::WhileRecording, true); }

}  // namespace
}  // namespace scoria::test
