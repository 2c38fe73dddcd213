// What the driver costs the host: start-up, builds, launches and buffers. Each row checks its own result.

#include <algorithm>
#include <random>

#include "tests/bench/bench.hpp"
#include "tests/support/process.hpp"

namespace scoria::bench {
namespace {

constexpr size_t smallLaunch = 64;

/// The kernel holds `salt`, so no cache at any level has seen the code for a new one.
std::string salted(const std::string& file, uint32_t salt) {
  return "#define SALT " + std::to_string(salt | 1 << 30) + "u\n" + std::string(kernelSource(file));
}

void expectWritten(const std::vector<float>& result) {
  if (!std::ranges::all_of(result, [](float value) { return value >= 1; }))
    throw std::runtime_error("wrong result");
}

/// Seconds from source text to a result on the host.
double firstResult(const Session& session, const std::string& file, uint32_t salt) {
  const std::string source = salted(file, salt);
  const Buffer in = session.buffer(randomFloats(1024, 1, 2));
  const Buffer out = session.buffer(std::vector<float>(1024));
  session.finish();

  const double start = now();
  const Kernel kernel = session.kernel(source);
  session.launch(kernel, {{1024}, {64}}, in, out, cl_uint{1024});
  const std::vector<float> result = session.read<float>(out);
  const double seconds = now() - start;
  expectWritten(result);
  return seconds;
}

Row newSource(const std::string& size) {
  return {
      "host.new-source-" + size, [=](Bench& b) {
        return Measurement{b.median([&] { return firstResult(b, "build_" + size, std::random_device()()); })};
      }};
}

/// From a new program of many kernels to the result of launching each once.
Measurement manyKernels(Bench& b) {
  constexpr uint32_t count = 16;
  const Buffer in = b.buffer(randomFloats(1024, 1, 2));
  return {b.median([&] {
    std::string source;
    for (uint32_t i = 0; i < count; ++i) {
      source += "#undef k\n#undef SALT\n#define k k" + std::to_string(i) + "\n" +
                salted("build_small", std::random_device()());
    }
    const Buffer out = b.buffer(std::vector<float>(1024));
    b.finish();
    const double start = now();
    const Program program = b.build(source);
    for (uint32_t i = 0; i < count; ++i) {
      const Kernel kernel = create(clCreateKernel, program, ("k" + std::to_string(i)).c_str());
      b.launch(kernel, {{1024}, {64}}, in, out, cl_uint{1024});
    }
    expectWritten(b.read<float>(out));
    return now() - start;
  })};
}

/// The first process is not counted: it fills the caches.
Row inNewProcess(const std::string& what) {
  return {"host." + what, [=](Bench& b) {
            const auto sample = [&] {
              const Outcome outcome = execute({"/proc/self/exe", "--probe", what});
              if (outcome.status != 0) throw std::runtime_error("the probe failed: " + outcome.err);
              return std::stod(outcome.out.substr(outcome.out.rfind('\n', outcome.out.size() - 2) + 1));
            };
            sample();
            return Measurement{b.median(sample)};
          }};
}

/// Each launch increments one of `bufferCount` buffers in turn, so it depends on the launch that many before.
Measurement launches(Bench& b, size_t bufferCount) {
  const size_t count = b.size(10000, 1000);
  const Kernel kernel = b.load("host", "increment");
  const Range range{{smallLaunch}, {smallLaunch}};
  std::vector<Buffer> buffers(std::min(bufferCount, count));
  for (Buffer& buffer : buffers) buffer = b.buffer(std::vector<uint32_t>(smallLaunch));
  setArguments(kernel, buffers[0]);

  uint32_t rounds = 0;
  const double seconds = b.time([&] {
    for (size_t i = 0; i < count; ++i) {
      if (buffers.size() > 1) setArguments(kernel, buffers[i % buffers.size()]);
      b.enqueue(kernel, range);
    }
    rounds += count / buffers.size();
  });
  for (const Buffer& buffer : buffers) expectAll(b, buffer, rounds);
  return {seconds / static_cast<double>(count)};
}

Measurement writeLaunchRead(Bench& b) {
  const Kernel kernel = b.load("host", "increment");
  const Range range{{smallLaunch}, {smallLaunch}};
  std::vector<uint32_t> sent(smallLaunch);
  std::vector<uint32_t> received(smallLaunch);
  const size_t bytes = smallLaunch * sizeof(uint32_t);
  const Buffer buffer = b.buffer(bytes);
  setArguments(kernel, buffer);
  return {b.time([&] {
    b.write(buffer, bytes, sent.data(), CL_FALSE);
    b.enqueue(kernel, range);
    b.readInto(buffer, bytes, received.data());
    if (received.back() != sent.back() + 1) throw std::runtime_error("wrong result");
    sent.swap(received);
  })};
}

Measurement launchAndWait(Bench& b) {
  const Kernel kernel = b.load("host", "increment");
  const Buffer buffer = b.buffer(std::vector<uint32_t>(smallLaunch));
  setArguments(kernel, buffer);
  uint32_t count = 0;
  const double seconds = b.time([&] {
    Event done;
    check(clEnqueueNDRangeKernel(b.queue, kernel, 1, nullptr, &smallLaunch, nullptr, 0, nullptr, done.out()),
          "clEnqueueNDRangeKernel");
    check(clWaitForEvents(1, done.list()), "clWaitForEvents");
    ++count;
  });
  expectAll(b, buffer, count);
  return {seconds};
}

Measurement bufferLife(Bench& b) {
  constexpr size_t bytes = 64 << 10;
  const Kernel kernel = b.load("host", "fill");
  const Range range{{bytes / sizeof(uint32_t)}};
  uint32_t value = 0;
  Buffer latest;
  const double seconds = b.time([&] {
    latest = b.buffer(bytes);
    b.launch(kernel, range, latest, ++value);
  });
  expectAll(b, latest, value);
  return {seconds};
}

}  // namespace

double probe(const std::string& what) {
  const double start = now();
  const Session session;
  // A driver may put off its work until the queue is first used.
  expectAll(session, session.buffer(std::vector<uint32_t>{7}), 7);
  return what == "start-up" ? now() - start : firstResult(session, "build_medium", 0);
}

std::vector<Row> hostRows() {
  return {inNewProcess("start-up"),
          newSource("small"),
          newSource("medium"),
          newSource("large"),
          {"host.new-source-16-kernels", manyKernels},
          inNewProcess("cached-build"),
          {"host.dependent-launch", [](Bench& b) { return launches(b, 1); }},
          {"host.independent-launch", [](Bench& b) { return launches(b, 1000); }},
          {"host.launch-and-wait", launchAndWait},
          {"host.write-launch-read", writeLaunchRead},
          {"host.buffer-life", bufferLife}};
}

}  // namespace scoria::bench
