// What a host process may do to a driver: exit, fork, unload it, end its compiler, release in any order.

#include <dlfcn.h>

#include <csignal>
#include <future>
#include <optional>
#include <semaphore>
#include <thread>

#include "tests/api/bytes.hpp"
#include "tests/faults/child.hpp"
#include "tests/support/images.hpp"
#include "tests/support/process.hpp"
// After the OpenCL version has been chosen.
#include <CL/cl_icd.h>

namespace scoria::test {
namespace {

/// What only they referred to then looks leaked.
bool hasLostThreads = false;

constexpr char increment[] = "kernel void k(global int* p) { ++p[get_global_id(0)]; }";

/// Leaves commands running, in an open batch, and behind a user event. Gives the event of an early one.
Event leaveWorkInFlight() {
  // Constructed first, so released after the driver has closed.
  static Buffer memory;
  static Queue queue;
  static Kernel kernel;
  const Session session;
  memory = session.buffer(4 << 20);
  kernel = session.kernel(increment);
  queue = session.makeQueue(0);
  Event early = fill(queue, memory, 0);
  for (int i = 0; i < 20; ++i) session.launch(kernel, {{1 << 16}, {64}}, memory);
  for (int i = 0; i < 20; ++i) fill(queue, memory, i);
  // Kept where a leak checker finds it.
  [[gnu::used]] static const cl_event neverSet = create(clCreateUserEvent, session.context);
  fill(session.queue, memory, 0, {neverSet});
  return early;
}

CHILD_TEST(Exit, FromTheMainThread) { leaveWorkInFlight(); }

CHILD_TEST(Exit, WhilePipelinesAreCompiled) {
  static std::optional<Session> session;
  static std::optional<Buffer> memory;
  std::atexit([] {
    if (session->read<int>(*memory) != std::vector{11}) std::_Exit(1);
  });
  const Program program = session.emplace().build(
      "kernel void twice(global int* n) { *n *= 2; } kernel void next(global int* n) { ++*n; }");
  memory = session->buffer(std::vector{5});
  for (const char* name : {"twice", "next"})
    session->launch(Kernel(create(clCreateKernel, program, name)), {{1}}, *memory);
}

CHILD_TEST(Exit, FromAnotherThread) {
  std::thread([] {
    leaveWorkInFlight();
    std::exit(0);
  }).join();
}

CHILD_TEST(Exit, FromACallback) {
  const Session session;
  const Event gate = create(clCreateUserEvent, session.context);
  const auto leave = [](cl_event, cl_int, void*) { std::exit(0); };
  ASSERT_CL(
      clSetEventCallback(fill(session.queue, session.buffer(4), 1, {gate}), CL_COMPLETE, leave, nullptr));
  leaveWorkInFlight();
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  while (true) pause();
}

void expectAKernelToRun() {
  const Session session;
  const Buffer memory = session.buffer(std::vector{1});
  session.launch(session.kernel(increment), {{1}}, memory);
  EXPECT_EQ(session.read<int>(memory), std::vector{2});
}

CHILD_TEST(Fork, BeforeADeviceIsOpenLeavesBothFree) {
  cl_platform_id platform = nullptr;
  ASSERT_CL(clGetPlatformIDs(1, &platform, nullptr));
  cl_device_id device = nullptr;
  ASSERT_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  EXPECT_NE(infoText(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), "");
  inChild(expectAKernelToRun);
  expectAKernelToRun();
}

CHILD_TEST(Fork, LaterRefusesTheChildAndSparesTheParent) {
  Session session;
  Buffer memory = session.buffer(std::vector{0});
  Kernel kernel = session.kernel(increment);
  constexpr int forks = 4, launches = 200;
  for (int round = 0; round < forks; ++round) {
    for (int i = 0; i < launches; ++i) session.launch(kernel, {{1}}, memory);
    inChild([&] {
      hasLostThreads = true;
      EXPECT_NE(infoText(clGetDeviceInfo, session.device, CL_DEVICE_NAME), "");
      EXPECT_EQ(clEnqueueTask(session.queue, kernel, 0, nullptr, nullptr), CL_OUT_OF_RESOURCES);
      EXPECT_EQ(clFinish(session.queue), CL_OUT_OF_RESOURCES);
      EXPECT_THROW(Session(), std::runtime_error);
      EXPECT_CL(clReleaseKernel(kernel));
      EXPECT_CL(clReleaseMemObject(memory));
      EXPECT_CL(clReleaseCommandQueue(session.queue));
      EXPECT_CL(clReleaseContext(session.context));
    });
  }
  EXPECT_EQ(session.read<int>(memory), std::vector{forks * launches});
  expectAKernelToRun();
}

CHILD_TEST(Unloading, LeavesCommandsAndCallbacksTheirCode) {
  void* const library = dlopen(SCORIA_BINARY_DIR "/lib/libscoria.so", RTLD_NOW);
  ASSERT_NE(library, nullptr);
  cl_platform_id platform = nullptr;
  ASSERT_CL(reinterpret_cast<decltype(&clGetPlatformIDs)>(dlsym(library, "clIcdGetPlatformIDsKHR"))(
      1, &platform, nullptr));
  const cl_icd_dispatch& cl = **reinterpret_cast<cl_icd_dispatch**>(platform);
  cl_device_id device = nullptr;
  ASSERT_CL(cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  const cl_context context = create(cl.clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  const cl_command_queue queue = create(cl.clCreateCommandQueue, context, device, 0);
  const size_t size = 16 << 20;
  const cl_mem memory = create(cl.clCreateBuffer, context, 0, size, nullptr);
  cl_event event = nullptr;
  ASSERT_CL(cl.clEnqueueFillBuffer(queue, memory, &size, 1, 0, size, 0, nullptr, &event));
  static std::binary_semaphore called(0);
  const auto callback = [](cl_event, cl_int, void*) { called.release(); };
  ASSERT_CL(cl.clSetEventCallback(event, CL_COMPLETE, callback, nullptr));
  EXPECT_CL(cl.clReleaseEvent(event) | cl.clReleaseMemObject(memory) | cl.clReleaseCommandQueue(queue) |
            cl.clReleaseContext(context));
  EXPECT_EQ(dlclose(library), 0);
  called.acquire();
  expectAKernelToRun();
}

CHILD_TEST(Compiler, KilledInABuildCostsThatBuild) {
  setenv("SCORIA_CACHE", "0", 1);
  const Session session;
  std::string log;
  // One that is killed before the build has reached it is simply replaced.
  for (std::chrono::milliseconds delay{20}; log.empty(); delay *= 2) {
    const pid_t compiler = children().at(0);
    kill(compiler, SIGSTOP);
    std::future<Program> build = std::async(std::launch::async, [&] { return session.build(increment); });
    std::this_thread::sleep_for(delay);
    kill(compiler, SIGKILL);
    try {
      build.get();
    } catch (const BuildError& error) {
      log = error.what();
    }
  }
  EXPECT_EQ(log, "error: the compiler, scoria-clc, was ended by a signal (Killed) during this build\n");
  expectAKernelToRun();
}

CHILD_TEST(Compiler, LetsAHostWaitForAllOfItsChildren) {
  expectAKernelToRun();
  while (wait(nullptr) > 0) {
  }
  EXPECT_TRUE(children().empty());
  expectAKernelToRun();
}

/// An object of every kind in a context of its own, with commands that wait for a user event.
class Household {
 public:
  Household() {
    Session session;
    const auto destroyed = [](cl_context, void* self) {
      static_cast<Household*>(self)->destroyed_.set_value();
    };
    check(clSetContextDestructorCallback(session.context, destroyed, this), "clSetContextDestructorCallback");
    Program program = session.build(increment);
    Kernel kernel = create(clCreateKernel, program, "k");
    Buffer whole = session.buffer(std::vector(64, 41)), part = subBuffer(whole, 128, 4);
    Buffer image = makeImage(session, {CL_R, CL_SIGNED_INT32}, {CL_MEM_OBJECT_IMAGE2D, 1, 1});
    Queue other = session.makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    gate = create(clCreateUserEvent, session.context);
    Event launched, copied;
    const Triple origin{}, texel{1, 1, 1};
    setArguments(kernel, part);
    check(clEnqueueTask(session.queue, kernel, 1, gate.list(), launched.out()) |
              clEnqueueCopyBufferToImage(other, whole, image, 128, origin.data(), texel.data(), 1,
                                         launched.list(), copied.out()) |
              clEnqueueReadImage(other, image, CL_FALSE, origin.data(), texel.data(), 0, 0, &result_, 1,
                                 copied.list(), last.out()),
          "enqueuing");
    const auto own = [&](auto&... objects) {
      (belongings.push_back(std::make_shared<std::decay_t<decltype(objects)>>(std::move(objects))), ...);
    };
    own(session.context, session.queue, other, program, kernel, whole, part, image, launched, copied);
  }

  /// Once everything has been released, the context goes when the commands are done with it.
  void expectToEnd() {
    ASSERT_CL(clWaitForEvents(1, last.list()));
    EXPECT_EQ(result_, 42);
    gate = nullptr;
    last = nullptr;
    destroyed_.get_future().wait();
  }

  Event gate, last;
  std::vector<std::shared_ptr<void>> belongings;

 private:
  std::promise<void> destroyed_;
  int result_ = 0;
};

CHILD_TEST(Releasing, InAnyOrderAndFromCallbacks) {
  std::minstd_rand random;
  for (int round = 0; round < 30; ++round) {
    Household household;
    std::vector<std::shared_ptr<void>>& belongings = household.belongings;
    std::ranges::shuffle(belongings, random);
    const auto release = [](cl_event, cl_int, void* owned) {
      static_cast<std::shared_ptr<void>*>(owned)->reset();
    };
    std::vector<std::shared_ptr<void>*> afterTheGate;
    for (std::shared_ptr<void>& object : belongings) {
      switch (random() % 5) {
        case 0: object.reset(); break;
        case 1: afterTheGate.push_back(&object); break;
        case 2: ASSERT_CL(clSetEventCallback(household.gate, CL_COMPLETE, release, &object)); break;
        default: ASSERT_CL(clSetEventCallback(household.last, random() % 3, release, &object));
      }
    }
    ASSERT_CL(clSetUserEventStatus(household.gate, CL_COMPLETE));
    for (std::shared_ptr<void>* object : afterTheGate) object->reset();
    household.expectToEnd();
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer asks by this
// name.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return hasLostThreads ? 1 : 0; }

}  // namespace scoria::test
