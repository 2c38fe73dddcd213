// The kernels that give floats, which agree within a tolerance.

#include "tests/bench/kernel_rows.hpp"
#include "tests/support/images.hpp"

namespace scoria::bench {
namespace {

Buffer doubles(Bench& b, size_t count, float low, float high, uint64_t seed) {
  const std::vector<float> values = randomFloats(count, low, high, seed);
  return b.buffer(std::vector<double>(values.begin(), values.end()));
}

Measurement saxpy(Bench& b) {
  const size_t n = b.size(32 * Mi, Mi);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "streaming", "saxpy", {{n}}, 2.5F, floats(b, n), floats(b, n, 0, 1, 2), out, cl_int(n))
      .approximate(out);
}

Measurement triad(Bench& b) {
  const size_t n = b.size(16 * Mi, Mi / 2);
  const Buffer out = zeros(b, 8 * n);
  return Launch(b, "streaming", "triad", {{n / 2}, {256}}, out, doubles(b, n, 0, 1, 1),
                doubles(b, n, 0, 1, 2), 0.4)
      .approximate<double>(out, 1e-14);
}

Measurement particles(Bench& b) {
  const size_t n = b.size(4 * Mi, 128 * Ki);
  const Buffer out = zeros(b, 28 * n);
  return Launch(b, "streaming", "move_particles", {{n}}, floats(b, 7 * n, 0.1F, 1), out, 0.01F)
      .approximate(out);
}

Measurement sum(Bench& b) {
  const size_t n = b.size(32 * Mi, Mi);
  const size_t groups = b.size(2048, 32);
  const Buffer out = zeros(b, 4 * groups);
  return Launch(b, "reductions", "sum", {{groups * 256}, {256}}, floats(b, n), out, Local{4 * 256},
                cl_uint(n))
      .approximate(out);
}

Measurement softmax(Bench& b) {
  const size_t rows = b.size(8192, 128);
  const size_t columns = 2048;
  const Buffer out = zeros(b, 4 * rows * columns);
  return Launch(b, "reductions", "softmax", {{rows * 128}, {128}}, floats(b, rows * columns, -4, 4), out,
                cl_int(columns))
      .approximate(out);
}

/// Each work-item computes a square of `side` elements a side.
Measurement sgemm(Bench& b, const char* name, size_t side) {
  const size_t n = b.size(2048, 256);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "tiles", name, {{n / side, n / side}, {16, 16}}, floats(b, n * n, -1, 1),
                floats(b, n * n, -1, 1, 2), out, cl_int(n))
      .approximate(out, 1e-4);
}

Measurement transpose(Bench& b) {
  const size_t n = b.size(4096, 1024);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "tiles", "transpose", {{n, n / 4}, {32, 8}}, floats(b, n * n), out, cl_int(n)).exact(out);
}

Measurement nbody(Bench& b) {
  const size_t n = b.size(64 * Ki, 2 * Ki);
  const Buffer out = zeros(b, 16 * n);
  return Launch(b, "tiles", "nbody", {{n}, {256}}, floats(b, 4 * n), out, Local{16 * 256}, cl_int(n))
      .approximate(out, 1e-3);
}

Measurement heat(Bench& b) {
  const size_t n = b.size(4096, 1024);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "stencils", "heat2d", {{n, n}}, floats(b, n * n), out, cl_int(n), cl_int(n), 0.2F)
      .approximate(out);
}

Measurement laplace(Bench& b) {
  const size_t n = b.size(256, 64);
  const Buffer out = zeros(b, 4 * n * n * n);
  return Launch(b, "stencils", "laplace3d", {{n, n, n}, {32, 4, 2}}, floats(b, n * n * n), out, cl_int(n))
      .approximate(out);
}

Measurement convolve(Bench& b) {
  const size_t n = b.size(4096, 256);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "stencils", "convolve", {{n, n}, {16, 16}}, floats(b, n * n), floats(b, 49, 0, 1, 2), out,
                cl_int(n), cl_int(n), 3)
      .approximate(out);
}

Measurement bilateral(Bench& b) {
  const size_t n = b.size(2048, 128);
  const Buffer out = zeros(b, 16 * n * n);
  return Launch(b, "stencils", "bilateral", {{n, n}, {16, 16}}, floats(b, 4 * n * n), out, cl_int(n),
                cl_int(n), 2.0F, 0.5F)
      .approximate(out);
}

Measurement spmv(Bench& b) {
  const size_t rows = b.size(Mi, 32 * Ki);
  std::vector<uint32_t> starts{0};
  for (const uint32_t length : randomWords(rows, 32)) starts.push_back(starts.back() + length);
  const Buffer out = zeros(b, 4 * rows);
  return Launch(b, "sparse", "spmv", {{rows}, {128}}, b.buffer(starts), words(b, starts.back(), rows, 2),
                floats(b, starts.back(), 0, 1, 3), floats(b, rows, 0, 1, 4), out, cl_int(rows))
      .approximate(out);
}

Measurement smallSolve(Bench& b) {
  const size_t n = b.size(256 * Ki, 8 * Ki);
  const Buffer out = zeros(b, 4 * 6 * n);
  return Launch(b, "private_arrays", "solve6", {{n}, {64}}, floats(b, 42 * n, -1, 1), out)
      .approximate(out, 1e-4);
}

Measurement polynomial(Bench& b) {
  const size_t n = b.size(16 * Mi, 256 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "vectors", "polynomial16", {{n / 16}}, floats(b, n, -1, 1), floats(b, 128, 0, 1, 2), out,
                128)
      .approximate(out, 1e-4);
}

Measurement fft(Bench& b) {
  const size_t n = b.size(8 * Mi, 128 * Ki);
  const Buffer out = zeros(b, 8 * n);
  return Launch(b, "tiles", "fft512", {{n / 2}, {256}}, floats(b, 2 * n, -1, 1), out).approximate(out, 1e-4);
}

Measurement blackScholes(Bench& b) {
  const size_t n = b.size(8 * Mi, 256 * Ki);
  const Buffer out = zeros(b, 8 * n);
  return Launch(b, "maths", "black_scholes", {{n}}, floats(b, n, 5, 30), floats(b, n, 1, 100, 2),
                floats(b, n, 0.25F, 10, 3), out, 0.02F, 0.3F)
      .approximate(out, 1e-4);
}

Measurement haversine(Bench& b) {
  const size_t n = b.size(Mi, 16 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "maths", "mean_distance", {{n}}, floats(b, 2 * n, -1, 1), floats(b, 64, -1, 1, 2), out, 32)
      .approximate(out);
}

Measurement toneMap(Bench& b) {
  const size_t n = b.size(4 * Mi, 128 * Ki);
  const Buffer out = zeros(b, 16 * n);
  return Launch(b, "maths", "tone_map", {{n}}, floats(b, 4 * n, 0.01F, 8), out, 2.2F).approximate(out);
}

Measurement kepler(Bench& b) {
  const size_t n = b.size(4 * Mi, 32 * Ki);
  const Buffer out = zeros(b, 8 * n);
  return Launch(b, "maths", "kepler", {{n}}, doubles(b, n, 0, 3, 1), doubles(b, n, 0, 0.7F, 2), out)
      .approximate<double>(out, 1e-12);
}

Measurement logLikelihood(Bench& b) {
  const size_t n = b.size(Mi, 16 * Ki);
  const Buffer out = zeros(b, 8 * n);
  return Launch(b, "maths", "log_likelihood", {{n}}, doubles(b, n, 0.5F, 3, 1), doubles(b, 16, 0.1F, 4, 2),
                out, 16)
      .approximate<double>(out, 1e-12);
}

Measurement filterImage(Bench& b, const char* name) {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, b.size(3840, 384), b.size(2160, 216)};
  const Buffer in = makeImage(b, format, shape, randomWords(shape.image_width * shape.image_height).data());
  const Buffer out = makeImage(b, format, shape);
  const Kernel kernel = b.load("images", name);
  setArguments(kernel, in, out);
  const double seconds = b.time([&] { b.enqueue(kernel, {{shape.image_width, shape.image_height}}); });
  const std::vector<uint8_t> bytes = readImage(b, out, shape);
  return {seconds, Digest::approximate(std::vector<float>(bytes.begin(), bytes.end()), 0.02)};
}

}  // namespace

std::vector<Row> floatKernelRows() {
  return {{"kernel.saxpy", saxpy},
          {"kernel.triad-double", triad},
          {"kernel.particle-structs", particles},
          {"kernel.sum", sum},
          {"kernel.softmax", softmax},
          {"kernel.sgemm-tiled", [](Bench& b) { return sgemm(b, "sgemm_tiled", 1); }},
          {"kernel.sgemm-blocked", [](Bench& b) { return sgemm(b, "sgemm_blocked", 4); }},
          {"kernel.transpose", transpose},
          {"kernel.nbody", nbody},
          {"kernel.fft", fft},
          {"kernel.heat-2d", heat},
          {"kernel.laplace-3d", laplace},
          {"kernel.convolve", convolve},
          {"kernel.bilateral", bilateral},
          {"kernel.image-bilinear", [](Bench& b) { return filterImage(b, "zoom_blur"); }},
          {"kernel.image-nearest", [](Bench& b) { return filterImage(b, "box_blur"); }},
          {"kernel.spmv", spmv},
          {"kernel.small-solve", smallSolve},
          {"kernel.polynomial-float16", polynomial},
          {"kernel.black-scholes", blackScholes},
          {"kernel.haversine", haversine},
          {"kernel.tone-map", toneMap},
          {"kernel.kepler-double", kepler},
          {"kernel.likelihood-double", logLikelihood}};
}

}  // namespace scoria::bench
