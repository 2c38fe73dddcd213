#pragma once

// What the kernel rows share. Running a row's kernels again leaves its output as it was.

#include "tests/bench/bench.hpp"

namespace scoria::bench {

inline constexpr size_t Mi = 1 << 20;
inline constexpr size_t Ki = 1 << 10;

/// A kernel of kernels/FILE.cl with its range and arguments. It keeps alive the buffers given as temporaries.
class Launch {
 public:
  template <class... Arguments>
  Launch(Bench& bench, const char* file, const char* name, Range range, const Arguments&... arguments)
      : bench_(bench), kernel_(bench.load(file, name)), range_(std::move(range)) {
    setArguments(kernel_, arguments...);
    (keep(arguments), ...);
  }

  /// Has every run clear `counters` first.
  Launch& clearing(cl_mem counters) {
    counters_ = counters;
    return *this;
  }

  Measurement exact(cl_mem output) const { return {time(), Digest::exact(bench_.read<uint8_t>(output))}; }

  template <class Real = float>
  Measurement approximate(cl_mem output, double tolerance = 1e-5) const {
    return {time(), Digest::approximate(bench_.read<Real>(output), tolerance)};
  }

 private:
  void keep(const auto&) {}
  void keep(const Buffer& buffer) {
    check(clRetainMemObject(buffer), "clRetainMemObject");
    buffers_.emplace_back(buffer.get());
  }

  double time() const {
    return bench_.time([&] {
      if (counters_) bench_.zero(counters_);
      bench_.enqueue(kernel_, range_);
    });
  }

  Bench& bench_;
  Kernel kernel_;
  Range range_;
  std::vector<Buffer> buffers_;
  cl_mem counters_ = nullptr;
};

inline Buffer floats(Bench& b, size_t count, float low = 0, float high = 1, uint64_t seed = 1) {
  return b.buffer(randomFloats(count, low, high, seed));
}

inline Buffer words(Bench& b, size_t count, uint32_t limit = 0, uint64_t seed = 1) {
  return b.buffer(randomWords(count, limit, seed));
}

inline Buffer zeros(Bench& b, size_t bytes) {
  Buffer buffer = b.buffer(bytes);
  b.zero(buffer);
  return buffer;
}

}  // namespace scoria::bench
