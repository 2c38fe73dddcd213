// stress THREADS CALLS: threads make about so many mixed OpenCL calls in all, on objects of their own and on
// shared ones. Fails if a call does, if a result is wrong, or if an object outlives its last release.

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <random>
#include <thread>

#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

constexpr char source[] = R"(
  kernel void add(global uint* p, uint n) { p[get_global_id(0)] += n; }
  kernel void count(global uint* p) { atomic_inc(p); }
)";
constexpr size_t words = 64;
constexpr size_t bytes = words * sizeof(cl_uint);
using Words = std::vector<cl_uint>;

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

struct Shared : Session {
  const Program program = build(source);
  const Queue unordered = makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Buffer counter = buffer(Words{0});
  std::atomic<cl_uint> counted = 0;
  std::mutex mutex;
  Event baton;  ///< Of any thread's command.
};

std::atomic<long> callbacksDue;

/// A thread's commands follow each other by their events, in whichever queue. All its words hold `value_`.
class Actor {
 public:
  Actor(Shared& shared, unsigned seed) : shared_(shared), random_(seed + 1) {
    call(clEnqueueMarkerWithWaitList, own_, 0, nullptr, latest_.out());
  }

  uint64_t run(uint64_t calls) {
    while (calls_ < calls) step();
    verify(memory_);
    return calls_;
  }

 private:
  void call(auto function, const auto&... arguments) {
    ++calls_;
    check(function(arguments...), "a call");
  }

  /// Counts the release too.
  auto* make(auto function, const auto&... arguments) {
    calls_ += 2;
    return create(function, arguments...);
  }

  cl_command_queue someQueue() {
    const cl_command_queue queues[] = {own_, own_, shared_.queue, shared_.unordered};
    return queues[random_() % std::size(queues)];
  }

  void enqueue(auto function, const auto&... arguments) {
    const Event previous = std::move(latest_);
    call(function, someQueue(), arguments..., 1, previous.list(), latest_.out());
    ++calls_;
  }

  void add(cl_kernel kernel) {
    const cl_uint addend = random_() % 100;
    call(clSetKernelArg, kernel, 0, sizeof(cl_mem), memory_.list());
    call(clSetKernelArg, kernel, 1, sizeof addend, &addend);
    enqueue(clEnqueueNDRangeKernel, kernel, 1, nullptr, &words, &words);
    value_ += addend;
  }

  void verify(cl_mem memory, size_t count = words) {
    Words found(count);
    const bool blocking = random_() % 2 == 0;
    enqueue(clEnqueueReadBuffer, memory, blocking, 0, count * sizeof(cl_uint), found.data());
    if (!blocking) call(clWaitForEvents, 1, latest_.list());
    require(found == Words(count, value_), "a buffer has the wrong content");
  }

  void moveToNewBuffer() {
    Buffer fresh = make(clCreateBuffer, shared_.context, 0, bytes << random_() % 8, nullptr);
    const cl_buffer_region region{0, bytes};
    fresh = make(clCreateSubBuffer, fresh, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    enqueue(clEnqueueCopyBuffer, memory_, fresh, 0, 0, bytes);
    if (random_() % 16 == 0) {
      ++callbacksDue;
      call(clSetMemObjectDestructorCallback, memory_, +[](cl_mem, void*) { --callbacksDue; }, nullptr);
    }
    memory_ = std::move(fresh);
  }

  void passThroughImage() {
    const cl_image_format format{CL_R, CL_UNSIGNED_INT32};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 8, 8};
    const Buffer image = make(clCreateImage, shared_.context, 0, &format, &shape, nullptr);
    const Triple origin{}, region = regionOf(shape);
    enqueue(clEnqueueCopyBufferToImage, memory_, image, 0, origin.data(), region.data());
    enqueue(clEnqueueCopyImageToBuffer, image, memory_, origin.data(), region.data(), 0);
  }

  void changeThroughMapping() {
    auto* mapped =
        static_cast<cl_uint*>(make(clEnqueueMapBuffer, someQueue(), memory_, CL_TRUE,
                                   CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 1, latest_.list(), nullptr));
    require(Words(mapped, mapped + words) == Words(words, value_), "a mapping has the wrong content");
    std::fill_n(mapped, words, ++value_);
    enqueue(clEnqueueUnmapMemObject, memory_, mapped);
  }

  void holdBack() {
    const Event gate = make(clCreateUserEvent, shared_.context), previous = std::move(latest_);
    const cl_event waits[] = {gate, previous};
    call(clEnqueueBarrierWithWaitList, someQueue(), 2, waits, latest_.out());
    add(add_);
    call(clSetUserEventStatus, gate, CL_COMPLETE);
  }

  void releaseInCallback() {
    ++callbacksDue;
    call(clRetainEvent, latest_);
    const auto release =
        +[](cl_event event, cl_int, void*) { callbacksDue -= clReleaseEvent(event) == CL_SUCCESS; };
    call(clSetEventCallback, latest_, random_() % 3, release, nullptr);
  }

  /// Counts after another thread's command.
  void passBaton() {
    call(clRetainEvent, latest_);
    std::unique_lock lock(shared_.mutex);
    const Event theirs = std::exchange(shared_.baton, latest_.get());
    lock.unlock();
    if (theirs.get()) call(clEnqueueBarrierWithWaitList, own_, 1, theirs.list(), nullptr);
    call(clSetKernelArg, count_, 0, sizeof(cl_mem), shared_.counter.list());
    enqueue(clEnqueueTask, count_);
    ++shared_.counted;
  }

  void moveMuch() {
    const Words many(300'000, value_);
    const size_t size = many.size() * sizeof(cl_uint);
    const Buffer large = make(clCreateBuffer, shared_.context, 0, size, nullptr);
    enqueue(clEnqueueWriteBuffer, large, CL_FALSE, 0, size, many.data());
    verify(large, many.size());
  }

  /// First launches in a row have their pipelines compiled on other threads.
  void rebuild() {
    const char* text = source;
    const Program program = make(clCreateProgramWithSource, shared_.context, 1, &text, nullptr);
    call(clBuildProgram, program, 0, nullptr, "", nullptr, nullptr);
    add_ = make(clCreateKernel, program, "add");
    count_ = make(clCreateKernel, program, "count");
    add(add_);
    passBaton();
  }

  void step() {
    cl_int status = CL_QUEUED;
    switch (random_() % 32) {
      case 0 ... 7: return add(add_);
      case 8: return add(Kernel(make(clCreateKernel, shared_.program, "add")));
      case 9: return add(Kernel(make(clCloneKernel, add_)));
      case 10 ... 11: return enqueue(clEnqueueFillBuffer, memory_, &++value_, sizeof value_, 0, bytes);
      case 12:
        return enqueue(clEnqueueWriteBuffer, memory_, CL_TRUE, 0, bytes, Words(words, ++value_).data());
      case 13: return verify(memory_);
      case 14 ... 16: return moveToNewBuffer();
      case 17: return passThroughImage();
      case 18: return changeThroughMapping();
      case 19: return holdBack();
      case 20 ... 21: return releaseInCallback();
      case 22 ... 23: return passBaton();
      case 24 ... 25: return enqueue(clEnqueueMarkerWithWaitList);
      case 26: return call(random_() % 4 == 0 ? clFinish : clFlush, someQueue());
      case 27: own_ = make(clCreateCommandQueue, shared_.context, shared_.device, random_() % 4); return;
      case 28:
        if (random_() % 64 == 0) moveMuch();
        if (random_() % 128 == 0) rebuild();
        return;
      default:
        call(clGetEventInfo, latest_, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        require(status >= CL_COMPLETE, "a command has failed");
    }
  }

  Shared& shared_;
  std::minstd_rand random_;
  uint64_t calls_ = 0;
  cl_uint value_ = 0;
  Queue own_ = shared_.makeQueue(0);
  Buffer memory_ = shared_.buffer(Words(words));
  Kernel add_ = create(clCreateKernel, shared_.program, "add");
  Kernel count_ = create(clCreateKernel, shared_.program, "count");
  Event latest_;
};

uint64_t stress(unsigned threads, uint64_t calls) {
  static std::promise<void> destroyed;
  uint64_t made = 0;
  {
    Shared shared;
    check(clSetContextDestructorCallback(
              shared.context, [](cl_context, void*) { destroyed.set_value(); }, nullptr),
          "clSetContextDestructorCallback");
    std::vector<std::future<uint64_t>> actors;
    for (unsigned seed = 0; seed < threads; ++seed)
      actors.push_back(
          std::async(std::launch::async, [&, seed] { return Actor(shared, seed).run(calls / threads); }));
    for (std::future<uint64_t>& actor : actors) made += actor.get();
    require(shared.read<cl_uint>(shared.counter) == Words{shared.counted}, "a launch was lost");
  }
  // Every object holds its context.
  require(destroyed.get_future().wait_for(std::chrono::seconds(60)) == std::future_status::ready,
          "the context outlives its objects' last release");
  require(callbacksDue == 0, "a callback was lost");
  return made;
}

}  // namespace
}  // namespace scoria::test

int main(int count, char** words) try {
  const unsigned threads = count == 3 ? std::strtoul(words[1], nullptr, 10) : 0;
  scoria::test::require(threads != 0, "usage: stress THREADS CALLS");
  const unsigned long long made = scoria::test::stress(threads, std::strtoull(words[2], nullptr, 10));
  std::printf("%u threads made %llu calls\n", threads, made);
} catch (const std::exception& error) {
  std::fprintf(stderr, "stress: %s\n", error.what());
  return 1;
}
