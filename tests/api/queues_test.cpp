#include <atomic>
#include <filesystem>
#include <fstream>
#include <semaphore>
#include <thread>

#include "tests/api/bytes.hpp"
#include "tests/api/vulkan_calls.hpp"

namespace scoria::test {
namespace {

struct Queues : OpenClTest {
  Event userEvent() const { return create(clCreateUserEvent, context); }
};

constexpr char twoKernels[] =
    "kernel void twice(global int* n) { *n *= 2; } kernel void next(global int* n) { ++*n; }";

/// The status that an event's callback is given.
class Callback {
 public:
  Callback(cl_event event, cl_int status) {
    const auto notify = [](cl_event, cl_int given, void* self) {
      static_cast<Callback*>(self)->status_ = given;
      static_cast<Callback*>(self)->called_.release();
    };
    check(clSetEventCallback(event, status, notify, this), "clSetEventCallback");
  }

  bool called() const { return status_ != CL_QUEUED; }
  cl_int await() {
    called_.acquire();
    return status_;
  }

 private:
  std::atomic<cl_int> status_ = CL_QUEUED;
  std::binary_semaphore called_{0};
};

TEST_F(Queues, UserEventHoldsBackItsQueueAndNoOther) {
  const Buffer held = buffer(Bytes(4, 0)), other = buffer(4);
  const Event gate = userEvent();
  const Event first = fill(queue, held, 1, {gate});
  Bytes data(4, 2), result(4);
  Event second;
  ASSERT_CL(clEnqueueWriteBuffer(queue, held, CL_FALSE, 0, 2, data.data(), 0, nullptr, second.out()));

  const Queue free = makeQueue(0);
  fill(free, other, 3);
  ASSERT_CL(clEnqueueReadBuffer(free, held, CL_TRUE, 0, 4, result.data(), 0, nullptr, nullptr));
  EXPECT_EQ(result, Bytes(4, 0));
  EXPECT_EQ(statusOf(gate), CL_SUBMITTED);
  EXPECT_EQ(statusOf(second), CL_QUEUED);

  data[0] = 4;
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read<uint8_t>(held), (Bytes{4, 2, 1, 1}));
  EXPECT_EQ(statusOf(first), CL_COMPLETE);
}

TEST_F(Queues, FirstLaunchesKeepTheirOrderWhileTheirPipelinesAreCompiled) {
  constexpr int kernels = 9;
  std::string source;
  for (int digit = 1; digit <= kernels; ++digit) {
    const std::string text = std::to_string(digit);
    source += "kernel void k" + text + "(global int* n) { n[0] = 10 * n[0] + " + text + " + n[1]; }\n";
  }
  const Buffer number = buffer(std::vector{0, 0});
  {
    const Program program = build(source);
    for (int digit = 1; digit <= kernels; ++digit) {
      launch(Kernel(create(clCreateKernel, program, ("k" + std::to_string(digit)).c_str())), {{1}}, number);
      if (digit != 6) continue;
      int addend = -7;
      ASSERT_CL(clEnqueueWriteBuffer(queue, number, CL_FALSE, 4, 4, &addend, 0, nullptr, nullptr));
      addend = 0;  // Too early by the specification, but programs do it.
    }
  }
  EXPECT_EQ(read<int>(number), (std::vector{123456012, -7}));
}

TEST_F(Queues, OtherQueuesWaitForTheFirstLaunchesThatTheyFollow) {
  const Program program = build(twoKernels);
  const Kernel twice = create(clCreateKernel, program, "twice");
  const Buffer number = buffer(std::vector{5});
  const Queue other = makeQueue(0);
  setArguments(twice, number);
  Event launched, marked;
  ASSERT_CL(clEnqueueTask(queue, twice, 0, nullptr, launched.out()));
  ASSERT_CL(clEnqueueMarkerWithWaitList(other, 1, launched.list(), marked.out()));
  EXPECT_NE(statusOf(marked), CL_QUEUED);
  EXPECT_EQ(read<int>(number), std::vector{10});
}

TEST_F(Queues, FirstLaunchLeavesDestructorCallbacksToTheReleasingThread) {
  const Program program = build(twoKernels);
  Buffer whole = buffer(std::vector{5}), part = subBuffer(whole, 0, 4);
  static std::atomic<std::thread::id> caller;
  const auto note = [](cl_mem, void*) { caller = std::this_thread::get_id(); };
  ASSERT_CL(clSetMemObjectDestructorCallback(whole, note, nullptr));
  whole = nullptr;
  launch(Kernel(create(clCreateKernel, program, "twice")), {{1}}, part);
  part = nullptr;
  // On the queue's worker, one that took a lock would deadlock with an enqueue call under that lock.
  EXPECT_EQ(caller.load(), std::this_thread::get_id());
  finish();
}

TEST_F(Queues, DeferredLaunchKeepsItsArguments) {
  const Buffer memory = buffer(std::vector<int>{1});
  const Event gate = userEvent();
  ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 1, gate.list(), nullptr));
  {
    const Kernel step = kernel("kernel void k(global int* x, global int* y, int z) { *x = *x * *y + z; }");
    for (int i = 2; i <= 4; ++i) launch(step, {{1}}, memory, buffer(std::vector<int>{i}), i);
  }
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read<int>(memory), std::vector<int>{((1 * 2 + 2) * 3 + 3) * 4 + 4});
}

TEST_F(Queues, FailureReachesEveryCommandThatWaits) {
  const Buffer memory = buffer(Bytes(4, 0));
  const Queue other = makeQueue(0);
  const Event gate = userEvent();
  const Event first = fill(queue, memory, 1, {gate}), second = fill(other, memory, 2, {first});
  Callback callback(second, CL_COMPLETE);
  ASSERT_CL(clSetUserEventStatus(gate, -1234));

  EXPECT_EQ(clWaitForEvents(1, second.list()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(callback.await(), 0);
  EXPECT_EQ(statusOf(gate), -1234);
  EXPECT_LT(statusOf(first), 0);
  Bytes host(4);
  EXPECT_EQ(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4, host.data(), 1, first.list(), nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(read<uint8_t>(memory), Bytes(4, 0));
}

TEST_F(Queues, OutOfOrderCommandsPassAllButBarriers) {
  const Queue unordered = makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Buffer first = buffer(4), second = buffer(4);
  const Event gate = userEvent();
  fill(unordered, first, 1, {gate});
  Event marker;
  ASSERT_CL(clEnqueueMarkerWithWaitList(unordered, 0, nullptr, marker.out()));
  EXPECT_CL(clWaitForEvents(1, fill(unordered, second, 2).list()));
  EXPECT_EQ(statusOf(marker), CL_QUEUED);

  ASSERT_CL(clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr));
  ASSERT_CL(clEnqueueCopyBuffer(unordered, first, second, 0, 0, 2, 0, nullptr, nullptr));
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_CL(clFinish(unordered));
  EXPECT_EQ(statusOf(marker), CL_COMPLETE);
  EXPECT_EQ(read<uint8_t>(second), (Bytes{1, 1, 2, 2}));
}

TEST_F(Queues, CallbacksComeWithNobodyWaitingAndEverythingReleased) {
  const Event gate = userEvent();
  Event event = fill(makeQueue(0), buffer(4), 1, {gate});
  Callback submitted(event, CL_SUBMITTED), running(event, CL_RUNNING), complete(event, CL_COMPLETE);
  event = nullptr;
  EXPECT_FALSE(submitted.called() || running.called() || complete.called());
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(submitted.await(), CL_SUBMITTED);
  EXPECT_EQ(running.await(), CL_RUNNING);
  EXPECT_EQ(complete.await(), CL_COMPLETE);
  EXPECT_EQ(Callback(gate, CL_COMPLETE).await(), CL_COMPLETE);
}

TEST_F(Queues, LongBacklogKeepsItsOrder) {
  constexpr size_t count = 6000;
  const Buffer memory = buffer(count);
  const Event gate = userEvent();
  fill(queue, subBuffer(memory, 0, 1), 42, {gate});
  for (size_t i = 1; i < count; ++i) {
    ASSERT_CL(clEnqueueCopyBuffer(queue, memory, memory, i - 1, i, 1, 0, nullptr, nullptr));
  }
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read<uint8_t>(memory), Bytes(count, 42));
}

TEST_F(Queues, ProfilesAreInOrderAndWithinTheHostsTime) {
  const Queue profiled = makeQueue(CL_QUEUE_PROFILING_ENABLE);
  const Buffer memory = buffer(2 << 20);
  Bytes host(2 << 20);
  cl_ulong previousEnd = 0, after = 0;
  ASSERT_CL(clGetHostTimer(device, &previousEnd));
  std::vector<Event> events;
  for (int i = 0; i < 300; ++i) events.push_back(fill(profiled, subBuffer(memory, 0, 64), i));
  ASSERT_CL(clEnqueueReadBuffer(profiled, memory, CL_FALSE, 0, host.size(), host.data(), 0, nullptr,
                                events.emplace_back().out()));
  ASSERT_CL(clEnqueueMarkerWithWaitList(profiled, 0, nullptr, events.emplace_back().out()));
  ASSERT_CL(clFinish(profiled));
  ASSERT_CL(clGetHostTimer(device, &after));

  for (const Event& event : events) {
    const auto time = [&](cl_profiling_info name) {
      return info<cl_ulong>(clGetEventProfilingInfo, event, name);
    };
    EXPECT_LE(time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT));
    EXPECT_LE(time(CL_PROFILING_COMMAND_SUBMIT), time(CL_PROFILING_COMMAND_START));
    EXPECT_LE(previousEnd, time(CL_PROFILING_COMMAND_START));
    EXPECT_LE(time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END));
    previousEnd = time(CL_PROFILING_COMMAND_END);
  }
  EXPECT_LE(previousEnd, after);
  EXPECT_EQ(clGetEventProfilingInfo(fill(queue, memory, 1), CL_PROFILING_COMMAND_END, 8, &after, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_F(Queues, ThreadsShareAQueueAndHaveTheirOwn) {
  std::vector<std::jthread> threads;
  for (int id = 0; id < 6; ++id) {
    threads.emplace_back([this, id] {
      const Queue own =
          makeQueue(id % 2 == 0 ? CL_QUEUE_PROFILING_ENABLE : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
      for (int round = 0; round < 60; ++round) {
        const size_t size = round % 20 == 0 ? 2 << 20 : 1000;
        const Bytes data = randomBytes(size, id * 100 + round);
        const Buffer first = buffer(size), second = buffer(size);
        const Event gate = userEvent();
        Event written, copied;
        if (round % 3 != 0) ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        ASSERT_CL(
            clEnqueueWriteBuffer(own, first, CL_FALSE, 0, size, data.data(), 1, gate.list(), written.out()));
        ASSERT_CL(clEnqueueCopyBuffer(queue, first, second, 0, 0, size, 1, written.list(), copied.out()));
        if (round % 3 == 0) ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        ASSERT_TRUE(read<uint8_t>(second) == data);
      }
    });
  }
}

TEST_F(Queues, BatchesStayLongAfterTheHostWasFarAhead) {
  static std::atomic<int> submissions;
  static std::atomic<uint64_t> mostFinished;
  static VolkDeviceTable real;
  VolkDeviceTable& vk = vulkanCalls(device);
  const Buffer memory = buffer(4);
  finish();
  real = vk;
  // A slow device: it seems to finish a batch only when this thread sleeps for that one.
  static const std::thread::id host = std::this_thread::get_id();
  vk.vkQueueSubmit = [](VkQueue target, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
    submissions += std::this_thread::get_id() == host;
    return real.vkQueueSubmit(target, count, batches, fence);
  };
  vk.vkGetSemaphoreCounterValue = [](VkDevice, VkSemaphore, uint64_t* value) {
    *value = mostFinished;
    return VK_SUCCESS;
  };
  vk.vkWaitSemaphores = [](VkDevice owner, const VkSemaphoreWaitInfo* wait, uint64_t timeout) {
    if (std::this_thread::get_id() != host) {
      std::this_thread::sleep_for(std::chrono::nanoseconds(timeout));
      return VK_TIMEOUT;
    }
    const VkResult result = real.vkWaitSemaphores(owner, wait, timeout);
    if (result == VK_SUCCESS) mostFinished = *wait->pValues;
    return result;
  };
  // Unlike a flush, a query always submits at once.
  for (int i = 0; i < 100; ++i) statusOf(fill(queue, memory, i));
  submissions = 0;
  for (int i = 0; i < 1000; ++i) fill(queue, memory, i);
  EXPECT_LT(submissions, 100);
  EXPECT_GT(mostFinished, 0) << "nothing held the host back";
  vk = real;
  finish();
}

/// How often Scoria's threads have gone to sleep. Those of a Vulkan driver may wake as they please.
long countSleeps() {
  long sleeps = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(thread.path() / "status");
    std::string word;
    if (!(status >> word >> word) || !word.starts_with("scoria-")) continue;
    while (status >> word) {
      if (word == "voluntary_ctxt_switches:" && status >> word) sleeps += std::stol(word);
    }
  }
  return sleeps;
}

TEST_F(Queues, ADeferredLaunchKeepsVariablesThatItReachesThroughAnInteger) {
  const Buffer out = buffer(std::vector{0});
  const Event gate = userEvent();
  {
    const Kernel aligning = kernel(R"(
      constant int table[64] = {7};
      kernel void k(global int* p) { *p = *(constant int*)(((ulong)table + *p + 3) & ~3UL); })");
    setArguments(aligning, out);
    ASSERT_CL(clEnqueueTask(queue, aligning, 1, gate.list(), nullptr));
  }
  // Enough to take every spare buffer of the table's size.
  std::vector<Buffer> others(1100);
  for (Buffer& other : others) other = buffer(std::vector(64, 666));
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read<int>(out), std::vector{7});
}

TEST_F(Queues, IdleQueueWakesNoThread) {
  fill(queue, buffer(4), 1);
  // The driver's threads take a moment to notice that the work has ended.
  bool quiet = false;
  for (int attempt = 0; attempt < 50 && !quiet; ++attempt) {
    const long before = countSleeps();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    quiet = before != 0 && countSleeps() == before;
  }
  EXPECT_TRUE(quiet);
}

TEST_F(Queues, Errors) {
  const auto creating = [&](std::vector<cl_queue_properties> properties) {
    cl_int code = 0;
    const Queue made = clCreateCommandQueueWithProperties(context, device, properties.data(), &code);
    return code;
  };
  EXPECT_EQ(creating({1, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(creating({CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(creating({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}),
            CL_INVALID_QUEUE_PROPERTIES);

  const Event gate = userEvent(), foreign = create(clCreateUserEvent, Session().context);
  const cl_event mixed[] = {gate, foreign}, missing = nullptr;
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &missing, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, foreign.list(), nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clWaitForEvents(2, mixed), CL_INVALID_CONTEXT);
  EXPECT_EQ(clWaitForEvents(0, mixed), CL_INVALID_VALUE);
  EXPECT_EQ(clSetUserEventStatus(fill(queue, buffer(4), 1), CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE);
  EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
}

}  // namespace
}  // namespace scoria::test
