// A device that is full, hung or lost, and a process that can start no more threads.

#include <pthread.h>

#include <future>
#include <thread>

#include "tests/api/bytes.hpp"
#include "tests/faults/child.hpp"
#include "tests/faults/faulty_device.hpp"

namespace scoria::test {
namespace {

using faulty::Loss;

CHILD_TEST(Exhaustion, ReleasedMemoryServesAgainThoughCommandsStillUseIt) {
  faulty::enable(true);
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

CHILD_TEST(Exhaustion, ALaterFailureOfACommandIsReported) {
  faulty::enable(true);
  const Session session;
  const Bytes data = randomBytes(500000, 1);
  const Buffer memory = session.buffer(data.size());
  Event held;
  const auto write = [&](const Event& gate) {
    return clEnqueueWriteBuffer(session.queue, memory, CL_FALSE, 0, data.size(), data.data(), 1, gate.list(),
                                held.out());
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

CHILD_TEST(Exhaustion, OfThreadsLeavesLargeCopiesAndHotKernelsToTheCaller) {
  const Session session;
  const Kernel divide = session.kernel("kernel void k(global uint* x, uint d) { x[get_global_id(0)] /= d; }");
  const std::vector<cl_uint> values(1 << 20, 1024);
  const Buffer memory = session.buffer(4 * values.size());
  fill(session.queue, memory, 0);
  session.finish();
  allowThreads(false);
  ASSERT_CL(clEnqueueWriteBuffer(session.queue, memory, CL_TRUE, 0, 4 * values.size(), values.data(), 0,
                                 nullptr, nullptr));
  for (int i = 0; i < 8; ++i) session.launch(divide, {{values.size()}}, memory, 2);
  EXPECT_TRUE(session.read<cl_uint>(memory) == std::vector<cl_uint>(values.size(), 4));
  allowThreads(true);
}

CHILD_TEST(Hang, HoldsUpNoEnqueueCallOutOfOrder) {
  faulty::enable(true);
  const Session session;
  const Queue queue = session.makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Bytes host(4 << 20);
  const Buffer large = session.buffer(host.size()), small = session.buffer(4);
  faulty::hang();
  ASSERT_CL(clEnqueueReadBuffer(queue, large, CL_FALSE, 0, host.size(), host.data(), 0, nullptr, nullptr));
  std::this_thread::sleep_for(std::chrono::milliseconds(50));  // For the queue's worker to begin the read.
  fill(queue, small, 1);
  std::_Exit(0);
}

CHILD_TEST(Hang, HoldsUpNoEnqueueCallAfterAFirstLaunch) {
  faulty::enable(true);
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

CHILD_TEST(Hang, OnlyDelaysTheExit) {
  faulty::enable();
  const Session session;
  const Program program = session.build("kernel void k(global int* n) { ++*n; } kernel void other() {}");
  const Buffer memory = session.buffer(4);
  const Kernel kernel = create(clCreateKernel, program, "k");
  faulty::hang();
  // On another thread, since an enqueue call too may be held back by a device that is so far behind.
  std::future<void> enqueued = std::async(std::launch::async, [&] {
    // As many batches as the host may run ahead, so that the launch's worker waits for the device.
    for (int i = 0; i < 32; ++i) statusOf(fill(session.queue, memory, 0));
    session.launch(kernel, {{1}}, memory);
  });
  if (enqueued.wait_for(std::chrono::seconds(5)) == std::future_status::ready) enqueued.get();
  std::exit(0);
}

void loseTheDevice(Loss manner, bool isDiscrete) {
  faulty::enable(isDiscrete);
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
