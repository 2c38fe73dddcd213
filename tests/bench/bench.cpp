#include "tests/bench/bench.hpp"

#include <algorithm>
#include <ctime>

namespace scoria::bench {

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

std::string_view kernelSource(const std::string& name) {
  static const std::map<std::string_view, std::string_view> sources = {
#include "tests/bench/sources.inc"
  };
  return sources.at(name);
}

std::vector<uint32_t> randomWords(size_t count, uint32_t limit, uint64_t seed) {
  std::vector<uint32_t> words(count);
  uint64_t state = seed * 0x9e3779b97f4a7c15;
  for (uint32_t& word : words) {
    state = state * 6364136223846793005 + 1442695040888963407;
    word = limit == 0 ? state >> 32 : (state >> 32) * limit >> 32;
  }
  return words;
}

std::vector<float> randomFloats(size_t count, float low, float high, uint64_t seed) {
  std::vector<float> values(count);
  std::ranges::transform(randomWords(count, 1 << 24, seed), values.begin(), [&](uint32_t word) {
    return low + (high - low) * 0x1p-24F * static_cast<float>(word);
  });
  return values;
}

void expectAll(const Session& session, cl_mem buffer, uint32_t expected) {
  if (!std::ranges::all_of(session.read<uint32_t>(buffer),
                           [&](uint32_t value) { return value == expected; })) {
    throw std::runtime_error("wrong result");
  }
}

Kernel Bench::load(const std::string& file, const char* name) {
  Program& program = programs_[file];
  if (!program) program = build(kernelSource(file));
  return create(clCreateKernel, program, name);
}

void Bench::write(cl_mem memory, size_t bytes, const void* data, cl_bool blocking) const {
  check(clEnqueueWriteBuffer(queue, memory, blocking, 0, bytes, data, 0, nullptr, nullptr),
        "clEnqueueWriteBuffer");
}

void Bench::readInto(cl_mem memory, size_t bytes, void* data) const {
  check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, data, 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
}

void Bench::zero(cl_mem memory) const {
  const cl_uint pattern = 0;
  const auto bytes = info<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  check(clEnqueueFillBuffer(queue, memory, &pattern, sizeof pattern, 0, bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
}

double Bench::median(const std::function<double()>& sample) const {
  std::vector<double> samples(effort_ == Effort::Once ? 1 : size(5, 3));
  std::ranges::generate(samples, sample);
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

double Bench::time(const std::function<void()>& step) const {
  constexpr double shortestBatch = 0.01;
  size_t steps = 1;
  const auto batch = [&] {
    const double start = now();
    for (size_t i = 0; i < steps; ++i) step();
    finish();
    return now() - start;
  };
  const double first = batch();  // It pays for pipelines and first touches of memory.
  if (effort_ == Effort::Once) return first;
  while (batch() < shortestBatch) steps *= 2;
  return median(batch) / static_cast<double>(steps);
}

}  // namespace scoria::bench
