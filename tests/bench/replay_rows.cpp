// What 1,000 small launches cost, enqueued one by one and replayed from a command buffer.

#include <memory>

#include "tests/bench/bench.hpp"
#include "tests/support/extensions.hpp"

namespace scoria::bench {
namespace {

constexpr size_t launches = 1000;
constexpr size_t items = 64;

enum class Route : uint8_t { Enqueue, Replay };
/// The host's part ends when the launches have been flushed.
enum class Until : uint8_t { Flushed, Finished };

/// Each launch increments one of `bufferCount` buffers in turn.
Measurement measure(Bench& b, Route route, size_t bufferCount, Until until) {
  const Kernel kernel = b.load("host", "increment");
  std::vector<Buffer> buffers(bufferCount);
  for (Buffer& buffer : buffers) buffer = b.buffer(std::vector<uint32_t>(items));
  const auto forEachLaunch = [&](auto launch) {
    for (size_t i = 0; i < launches; ++i) {
      if (i == 0 || bufferCount > 1) setArguments(kernel, buffers[i % bufferCount]);
      check(launch(), "a launch");
    }
  };
  std::function<void()> issue = [&] {
    forEachLaunch([&] {
      return clEnqueueNDRangeKernel(b.queue, kernel, 1, nullptr, &items, &items, 0, nullptr, nullptr);
    });
  };

  if (route == Route::Replay) {
    // Earlier versions of the extension have other signatures.
    if (!b.hasExtension("cl_khr_command_buffer") ||
        clGetDeviceInfo(b.device, CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, 0, nullptr,
                        nullptr) != CL_SUCCESS)
      throw std::runtime_error("the device lacks a current cl_khr_command_buffer");
    cl_platform_id platform = b.platform;
    const std::shared_ptr<_cl_command_buffer_khr> commands(
        create(EXTENSION(clCreateCommandBufferKHR), 1, b.queue.list(), nullptr),
        EXTENSION(clReleaseCommandBufferKHR));
    forEachLaunch([&, record = EXTENSION(clCommandNDRangeKernelKHR)] {
      return record(commands.get(), nullptr, nullptr, kernel, 1, nullptr, &items, &items, 0, nullptr, nullptr,
                    nullptr);
    });
    check(EXTENSION(clFinalizeCommandBufferKHR)(commands.get()), "clFinalizeCommandBufferKHR");
    issue = [commands, replay = EXTENSION(clEnqueueCommandBufferKHR)] {
      check(replay(0, nullptr, commands.get(), 0, nullptr, nullptr), "clEnqueueCommandBufferKHR");
    };
  }

  uint32_t rounds = 0;
  const auto sample = [&] {
    const double start = now();
    issue();
    check(clFlush(b.queue), "clFlush");
    const double flushed = now();
    b.finish();
    ++rounds;
    return (until == Until::Flushed ? flushed : now()) - start;
  };
  sample();
  const double seconds = b.median(sample);
  for (const Buffer& buffer : buffers) expectAll(b, buffer, rounds * launches / bufferCount);
  return {seconds};
}

}  // namespace

std::vector<Row> replayRows() {
  std::vector<Row> rows;
  for (const Route route : {Route::Enqueue, Route::Replay}) {
    const std::string name = route == Route::Enqueue ? "replay.enqueue-1000" : "replay.replay-1000";
    rows.push_back({name + "-dependent", [=](Bench& b) { return measure(b, route, 1, Until::Flushed); }});
    rows.push_back(
        {name + "-independent", [=](Bench& b) { return measure(b, route, launches, Until::Flushed); }});
    rows.push_back({name + "-finished", [=](Bench& b) { return measure(b, route, 1, Until::Finished); }});
  }
  return rows;
}

}  // namespace scoria::bench
