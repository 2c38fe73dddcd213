// The kernels that give integers, which must agree exactly.

#include <numeric>

#include "tests/bench/kernel_rows.hpp"

namespace scoria::bench {
namespace {

Measurement scan(Bench& b) {
  const size_t n = b.size(16 * Mi, 256 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "reductions", "scan", {{n / 2}, {256}}, words(b, n, 1000), out, Local{4 * 512}).exact(out);
}

Measurement gather(Bench& b) {
  const size_t n = b.size(16 * Mi, Mi);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "sparse", "gather", {{n}}, words(b, n), words(b, n, n, 2), out).exact(out);
}

Measurement binarySearch(Bench& b) {
  const size_t n = b.size(4 * Mi, 128 * Ki);
  std::vector<uint32_t> sorted = randomWords(n, 100);
  std::partial_sum(sorted.begin(), sorted.end(), sorted.begin());
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "sparse", "lower_bound", {{n}}, b.buffer(sorted), cl_uint(n),
                words(b, n, sorted.back(), 2), out)
      .exact(out);
}

Measurement bitonicSort(Bench& b) {
  const size_t n = b.size(8 * Mi, 64 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "sorting", "bitonic512", {{n / 2}, {256}}, words(b, n), out).exact(out);
}

Measurement radixSort(Bench& b) {
  const size_t n = b.size(4 * Mi, 32 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "sorting", "radix256", {{n}, {256}}, words(b, n, 256), out, 8).exact(out);
}

/// Each work-item reads a block of 16 words and writes `outputWords`.
Measurement hash(Bench& b, const char* name, size_t outputWords) {
  const size_t n = b.size(Mi, 16 * Ki);
  const Buffer out = zeros(b, 4 * outputWords * n);
  return Launch(b, "hashing", name, {{n}}, words(b, 16 * n), out, 8).exact(out);
}

Measurement crc32(Bench& b) {
  const size_t n = b.size(256 * Ki, 8 * Ki);
  const size_t length = 256;
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "hashing", "crc32", {{n}, {256}}, words(b, n * length / 4), out, cl_int(length))
      .exact(out);
}

Measurement monteCarlo(Bench& b) {
  const size_t n = b.size(Mi, 16 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "hashing", "count_in_circle", {{n}}, cl_ulong{42}, out, 256).exact(out);
}

Measurement modularPower(Bench& b) {
  const size_t n = b.size(Mi, 16 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "hashing", "test_primes", {{n}}, cl_uint{3'000'000'001}, out).exact(out);
}

Measurement base64(Bench& b) {
  const size_t n = b.size(16 * Mi, 256 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "bytes", "base64", {{n}}, words(b, 3 * n / 4), out).exact(out);
}

Measurement search(Bench& b) {
  const size_t n = b.size(32 * Mi, Mi);
  const std::vector<char> pattern{'g', 'a', 't', 't', 'a', 'c', 'a'};
  std::vector<char> text;
  for (const uint32_t letter : randomWords(n, 4)) text.push_back("acgt"[letter]);
  const Buffer out = zeros(b, n);
  return Launch(b, "bytes", "find", {{n}}, b.buffer(text), cl_int(n), b.buffer(pattern),
                cl_int(pattern.size()), out)
      .exact(out);
}

/// A filter from bytes to bytes, over a square picture.
Measurement filter(Bench& b, const char* file, const char* name, size_t side) {
  const Buffer out = zeros(b, side * side);
  return Launch(b, file, name, {{side, side}, {16, 16}}, words(b, side * side / 4), out, cl_int(side),
                cl_int(side))
      .exact(out);
}

Measurement blend(Bench& b) {
  const size_t n = b.size(64 * Mi, Mi);
  const Buffer out = zeros(b, n);
  return Launch(b, "vectors", "blend16", {{n / 16}}, words(b, n / 4), words(b, n / 4, 0, 2), out,
                cl_ushort{77})
      .exact(out);
}

Measurement histogram(Bench& b) {
  const size_t n = b.size(64 * Mi, Mi);
  const Buffer bins = b.buffer(4 * 256);
  return Launch(b, "atomics", "histogram", {{n / 256}, {256}}, words(b, n / 4), cl_uint(n / 4), bins)
      .clearing(bins)
      .exact(bins);
}

Measurement scatter(Bench& b) {
  const size_t n = b.size(16 * Mi, 256 * Ki);
  const Buffer totals = b.buffer(4 * 64 * Ki);
  return Launch(b, "atomics", "scatter_add", {{n}}, words(b, n, 64 * Ki), words(b, n, 100, 2), totals)
      .clearing(totals)
      .exact(totals);
}

Measurement editDistance(Bench& b) {
  const size_t n = b.size(512 * Ki, 4 * Ki);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "private_arrays", "edit_distance", {{n}, {64}}, words(b, 8 * n), words(b, 8, 0, 2), 28,
                out)
      .exact(out);
}

Measurement topK(Bench& b) {
  const size_t n = b.size(256 * Ki, 4 * Ki);
  const Buffer out = zeros(b, 4 * 8 * n);
  return Launch(b, "private_arrays", "top8", {{n}, {64}}, words(b, 64 * n), 64, out).exact(out);
}

Measurement mandelbrot(Bench& b) {
  const size_t n = b.size(4096, 256);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "maths", "mandelbrot", {{n, n}}, out, 2.5F / static_cast<float>(n), 256).exact(out);
}

}  // namespace

std::vector<Row> integerKernelRows() {
  return {
      {"kernel.scan", scan},
      {"kernel.gather", gather},
      {"kernel.binary-search", binarySearch},
      {"kernel.bitonic-sort", bitonicSort},
      {"kernel.radix-sort", radixSort},
      {"kernel.md5", [](Bench& b) { return hash(b, "md5", 4); }},
      {"kernel.sha256", [](Bench& b) { return hash(b, "sha256", 8); }},
      {"kernel.crc32", crc32},
      {"kernel.monte-carlo-long", monteCarlo},
      {"kernel.modular-power", modularPower},
      {"kernel.base64", base64},
      {"kernel.text-search", search},
      {"kernel.sobel", [](Bench& b) { return filter(b, "bytes", "sobel", b.size(4096, 512)); }},
      {"kernel.median", [](Bench& b) { return filter(b, "private_arrays", "median5", b.size(2048, 128)); }},
      {"kernel.blend-uchar16", blend},
      {"kernel.histogram", histogram},
      {"kernel.scatter-add", scatter},
      {"kernel.edit-distance", editDistance},
      {"kernel.top-k", topK},
      {"kernel.mandelbrot", mandelbrot}};
}

}  // namespace scoria::bench
