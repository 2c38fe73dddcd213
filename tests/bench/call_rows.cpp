// The cost of the calls around a launch: objects, events, and commands other than kernels.

#include <algorithm>
#include <atomic>

#include "tests/bench/bench.hpp"

namespace scoria::bench {
namespace {

constexpr size_t mebibyte = 1 << 20;

/// A kernel that counts its launches in a buffer.
class Counter {
 public:
  explicit Counter(Bench& b) : bench_(b), kernel_(b.load("host", "increment")) {
    setArguments(kernel_, counts_);
  }

  Event launch(cl_command_queue queue, cl_event after = nullptr) {
    Event done;
    check(clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &items, nullptr, after ? 1 : 0,
                                 after ? &after : nullptr, done.out()),
          "clEnqueueNDRangeKernel");
    ++launches_;
    return done;
  }

  Measurement timeAndCheck(const std::function<void()>& step) const {
    const double seconds = bench_.time(step);
    expectAll(bench_, counts_, launches_);
    return {seconds};
  }

 private:
  static constexpr size_t items = 64;

  Bench& bench_;
  const Kernel kernel_;
  const Buffer counts_ = bench_.buffer(std::vector<uint32_t>(items));
  uint32_t launches_ = 0;
};

void await(const Event& event) { check(clWaitForEvents(1, event.list()), "clWaitForEvents"); }

Measurement createKernel(Bench& b) {
  const Program program = b.build(kernelSource("host"));
  const Buffer buffer = b.buffer(4);
  return {b.time([&] { setArguments(Kernel(create(clCreateKernel, program, "fill")), buffer, cl_uint{1}); })};
}

Measurement eventChain(Bench& b) {
  Counter counter(b);
  Event latest;
  return counter.timeAndCheck([&] { latest = counter.launch(b.queue, latest); });
}

Measurement twoQueues(Bench& b) {
  Counter counter(b);
  const Queue other = b.makeQueue(0);
  Event latest;
  return counter.timeAndCheck([&] {
    latest = counter.launch(other, latest);
    check(clFlush(other), "clFlush");
    latest = counter.launch(b.queue, latest);
    check(clFlush(b.queue), "clFlush");
  });
}

Measurement flushedLaunch(Bench& b) {
  Counter counter(b);
  return counter.timeAndCheck([&] {
    counter.launch(b.queue);
    check(clFlush(b.queue), "clFlush");
  });
}

Measurement profiledLaunch(Bench& b) {
  Counter counter(b);
  const Queue profiling = b.makeQueue(CL_QUEUE_PROFILING_ENABLE);
  return counter.timeAndCheck([&] {
    const Event done = counter.launch(profiling);
    await(done);
    if (info<cl_ulong>(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_END) <
        info<cl_ulong>(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_START)) {
      throw std::runtime_error("a launch ended before it started");
    }
  });
}

Measurement userEvent(Bench& b) {
  Counter counter(b);
  return counter.timeAndCheck([&] {
    const Event gate = create(clCreateUserEvent, b.context);
    const Event done = counter.launch(b.queue, gate);
    check(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
    await(done);
  });
}

Measurement callback(Bench& b) {
  Counter counter(b);
  static std::atomic<int> called;  // The callback still touches it after the waiter has woken.
  const auto onComplete = [](cl_event, cl_int, void*) {
    called = 1;
    called.notify_one();
  };
  return counter.timeAndCheck([&] {
    called = 0;
    check(clSetEventCallback(counter.launch(b.queue), CL_COMPLETE, onComplete, nullptr),
          "clSetEventCallback");
    check(clFlush(b.queue), "clFlush");
    called.wait(0);
  });
}

/// Creates a buffer from the host's data, has a kernel use it, and reads it back.
Measurement bufferFromHost(Bench& b, cl_mem_flags flags) {
  const Kernel kernel = b.load("host", "increment");
  std::vector<uint32_t> values(mebibyte);
  const size_t bytes = values.size() * sizeof(uint32_t);
  uint32_t rounds = 0;
  const double seconds = b.time([&] {
    const Buffer buffer = create(clCreateBuffer, b.context, flags, bytes, values.data());
    b.launch(kernel, {{values.size()}}, buffer);
    b.readInto(buffer, bytes, values.data());
    ++rounds;
  });
  if (values != std::vector(values.size(), rounds)) throw std::runtime_error("wrong result");
  return {seconds};
}

Measurement copy(Bench& b, size_t bytes) {
  const Buffer from = b.buffer(std::vector<uint32_t>(bytes / sizeof(uint32_t), 7));
  const Buffer to = b.buffer(bytes);
  const double seconds = b.time([&] {
    check(clEnqueueCopyBuffer(b.queue, from, to, 0, 0, bytes, 0, nullptr, nullptr), "clEnqueueCopyBuffer");
  });
  expectAll(b, to, 7);
  return {seconds};
}

Measurement fill(Bench& b, size_t bytes) {
  const Buffer buffer = b.buffer(std::vector<uint32_t>(bytes / sizeof(uint32_t), 7));
  const double seconds = b.time([&] { b.zero(buffer); });
  expectAll(b, buffer, 0);
  return {seconds};
}

/// The middle quarter of a square matrix.
Measurement readRectangle(Bench& b) {
  constexpr size_t side = 2048;
  constexpr size_t pitch = side * sizeof(uint32_t);
  const std::vector<uint32_t> matrix = randomWords(side * side);
  const Buffer buffer = b.buffer(matrix);
  std::vector<uint32_t> part(matrix.size() / 4);
  const size_t from[] = {pitch / 4, side / 4, 0}, to[3] = {}, region[] = {pitch / 2, side / 2, 1};
  const double seconds = b.time([&] {
    check(clEnqueueReadBufferRect(b.queue, buffer, CL_TRUE, from, to, region, pitch, 0, 0, 0, part.data(), 0,
                                  nullptr, nullptr),
          "clEnqueueReadBufferRect");
  });
  if (part.back() != matrix[(side * 3 / 4 - 1) * (side + 1)]) throw std::runtime_error("wrong result");
  return {seconds};
}

/// Three queues each upload a block from pinned memory, work on it and download it, as streaming programs do.
Measurement streaming(Bench& b) {
  struct Lane {
    Queue queue;
    Buffer pinned;
    Buffer block;
    uint32_t* host = nullptr;
  } lanes[3];
  const size_t words = b.size(4 * mebibyte, mebibyte / 4);
  const size_t bytes = words * sizeof(uint32_t);
  const Kernel kernel = b.load("host", "increment");
  for (auto& [queue, pinned, block, host] : lanes) {
    queue = b.makeQueue(0);
    pinned = create(clCreateBuffer, b.context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
    block = b.buffer(bytes);
    host = static_cast<uint32_t*>(create(clEnqueueMapBuffer, queue, pinned, CL_TRUE,
                                         CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr));
    std::fill_n(host, words, 0);
  }
  constexpr uint32_t blocksPerLane = 4;
  uint32_t rounds = 0;
  const double seconds = b.time([&] {
    for (uint32_t i = 0; i < blocksPerLane; ++i, ++rounds) {
      for (const auto& [queue, pinned, block, host] : lanes) {
        setArguments(kernel, block);
        check(clEnqueueWriteBuffer(queue, block, CL_FALSE, 0, bytes, host, 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &words, nullptr, 0, nullptr, nullptr),
              "clEnqueueNDRangeKernel");
        check(clEnqueueReadBuffer(queue, block, CL_FALSE, 0, bytes, host, 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
        check(clFlush(queue), "clFlush");
      }
    }
    for (const Lane& lane : lanes) check(clFinish(lane.queue), "clFinish");
  });
  for (const auto& [queue, pinned, block, host] : lanes) {
    if (host[0] != rounds || host[words - 1] != rounds) throw std::runtime_error("wrong result");
    check(clEnqueueUnmapMemObject(queue, pinned, host, 0, nullptr, nullptr), "clEnqueueUnmapMemObject");
    check(clFinish(queue), "clFinish");
  }
  return {seconds};
}

/// One queue uploads the next block from `malloc` memory while another works on the last.
Measurement doubleBuffering(Bench& b) {
  const std::vector<uint32_t> data(b.size(8 * mebibyte, mebibyte / 4));
  const size_t bytes = data.size() * sizeof(uint32_t);
  const uint32_t passes = b.size(50, 2);
  const Kernel kernel = b.load("host", "increment");
  const Queue uploads = b.makeQueue(0);
  Buffer current = b.buffer(data), next = b.buffer(bytes);
  const double seconds = b.time([&] {
    for (uint32_t i = 0; i < passes; ++i) b.launch(kernel, {{data.size()}}, current);
    check(clFlush(b.queue), "clFlush");
    check(clEnqueueWriteBuffer(uploads, next, CL_TRUE, 0, bytes, data.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
    check(clFinish(uploads), "clFinish");
    b.finish();
    std::swap(current, next);
  });
  expectAll(b, next, passes);
  return {seconds};
}

}  // namespace

std::vector<Row> callRows() {
  return {{"host.create-kernel", createKernel},
          {"host.event-chain", eventChain},
          {"host.two-queues", twoQueues},
          {"host.flushed-launch", flushedLaunch},
          {"host.profiled-launch", profiledLaunch},
          {"host.user-event", userEvent},
          {"host.callback", callback},
          {"transfer.copy-host-ptr-4MiB", [](Bench& b) { return bufferFromHost(b, CL_MEM_COPY_HOST_PTR); }},
          {"transfer.use-host-ptr-4MiB", [](Bench& b) { return bufferFromHost(b, CL_MEM_USE_HOST_PTR); }},
          {"transfer.copy-4KiB", [](Bench& b) { return copy(b, 4096); }},
          {"transfer.copy-64MiB", [](Bench& b) { return copy(b, 64 * mebibyte); }},
          {"transfer.fill-4KiB", [](Bench& b) { return fill(b, 4096); }},
          {"transfer.fill-64MiB", [](Bench& b) { return fill(b, 64 * mebibyte); }},
          {"transfer.rectangle-4MiB", readRectangle},
          {"transfer.streaming", streaming},
          {"transfer.double-buffering", doubleBuffering}};
}

}  // namespace scoria::bench
