// Kernels in the styles of scientific suites, photo editors, ciphers and vision libraries.

#include <algorithm>
#include <array>

#include "tests/bench/kernel_rows.hpp"

namespace scoria::bench {
namespace {

Measurement chipHeat(Bench& b) {
  const size_t groups = b.size(256, 32);
  const size_t side = 12 * groups;
  const Buffer out = zeros(b, 4 * side * side);
  return Launch(b, "simulation", "chip_heat", {{16 * groups, 16 * groups}, {16, 16}}, 2,
                floats(b, side * side), floats(b, side * side, 60, 90, 2), out, cl_int(side), cl_int(side),
                0.5F, 0.1F, 0.2F, 80.0F, 0.001F)
      .approximate(out);
}

Measurement pairForces(Bench& b) {
  const size_t atoms = b.size(128 * Ki, 4 * Ki);
  const Buffer out = zeros(b, 16 * atoms);
  return Launch(b, "simulation", "pair_forces", {{atoms}, {128}}, out, floats(b, 4 * atoms, 0, 4), 128,
                words(b, 128 * atoms, atoms, 2), 16.0F, 1.5F, 2.0F, cl_int(atoms))
      .approximate(out, 1e-3);
}

Measurement fourierSum(Bench& b) {
  const size_t n = b.size(256 * Ki, 2 * Ki);
  const Buffer out = zeros(b, 8 * n);
  return Launch(b, "simulation", "fourier_sum", {{n}, {256}}, 256, floats(b, n), floats(b, n, 0, 1, 2),
                floats(b, n, 0, 1, 3), out, floats(b, Ki, 0, 2, 4))
      .approximate(out, 1e-3);
}

Measurement nearestCentre(Bench& b) {
  const size_t n = b.size(500'000, 8'000);
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "tables", "nearest_centre", {{(n + 255) / 256 * 256}, {256}}, floats(b, 34 * n),
                floats(b, 170, 0, 1, 2), out, cl_int(n), 5, 34)
      .approximate(out);
}

Measurement naiveProduct(Bench& b) {
  const size_t n = b.size(1024, 128);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "tables", "naive_product", {{n, n}, {32, 8}}, floats(b, n * n), floats(b, n * n, 0, 1, 2),
                out, 1.5F, cl_int(n), cl_int(n), cl_int(n))
      .approximate(out, 1e-4);
}

Measurement frontier(Bench& b) {
  const size_t n = b.size(4 * Mi, 256 * Ki);
  std::vector<uint32_t> nodes;
  uint32_t edges = 0;
  for (const uint32_t count : randomWords(n, 8)) {
    nodes.insert(nodes.end(), {edges, count});
    edges += count;
  }
  const auto marks = [&](uint32_t oneIn, uint64_t seed) {
    std::vector<char> marked;
    for (const uint32_t draw : randomWords(n, oneIn, seed)) marked.push_back(draw == 0 ? 1 : 0);
    return b.buffer(marked);
  };
  const Buffer out = zeros(b, 4 * n);
  return Launch(b, "tables", "expand_frontier", {{n}, {256}}, b.buffer(nodes), words(b, edges, n, 2),
                marks(4, 3), marks(2, 4), out, 5, cl_int(n))
      .exact(out);
}

Measurement toGrey(Bench& b) {
  const auto side = static_cast<cl_int>(b.size(6000, 600));
  const size_t n = side;
  const Buffer out = zeros(b, n * n);
  return Launch(b, "vision", "to_grey", {{n, n / 4}}, words(b, 3 * n * n / 4), 3 * side, 0, out, side, 0,
                side, side)
      .exact(out);
}

Measurement resize(Bench& b) {
  const size_t to = b.size(4096, 512);
  const size_t from = to * 3 / 4;
  const Buffer out = zeros(b, 4 * to * to);
  return Launch(b, "vision", "resize", {{to, to}}, words(b, from * from), cl_int(4 * from), cl_int(from), out,
                cl_int(4 * to), cl_int(to), 0.75F)
      .exact(out);
}

Measurement toLab(Bench& b) {
  const size_t n = b.size(2048, 256);
  std::array<float, 41> profile{};
  std::ranges::copy(randomFloats(profile.size(), 0.1F, 1, 2), profile.begin());
  const Buffer out = zeros(b, 16 * n * n);
  return Launch(b, "vision", "to_lab", {{n, n}}, floats(b, 4 * n * n), out, cl_int(n), cl_int(n), profile)
      .approximate(out, 1e-3);
}

Measurement wavelet(Bench& b) {
  const size_t n = b.size(2048, 128);
  const Buffer out = zeros(b, 16 * n * n);
  return Launch(b, "vision", "wavelet", {{n, n}}, floats(b, 4 * n * n), out, cl_int(n), cl_int(n), 2, 0.5F,
                floats(b, 25, 0.1F, 1, 2))
      .approximate(out, 1e-3);
}

Measurement lattice(Bench& b) {
  const size_t n = b.size(2000, 200);
  const Buffer out = zeros(b, 36 * n * n);
  return Launch(b, "physics", "lattice_step", {{n, n}}, floats(b, 9 * n * n, 0.1F, 0.2F), out,
                words(b, n * n / 4, 2, 2), cl_int(n), cl_int(n), 1.2F)
      .approximate(out, 1e-4);
}

Measurement traceSpheres(Bench& b) {
  const size_t n = b.size(2048, 128);
  const Buffer out = zeros(b, 16 * n * n);
  return Launch(b, "physics", "trace_spheres", {{n, n}}, floats(b, 8 * 48), 48, out).approximate(out, 0.02);
}

Measurement tableCipher(Bench& b) {
  const size_t n = b.size(4 * Mi, 32 * Ki);
  const Buffer out = zeros(b, 16 * n);
  return Launch(b, "ciphers", "table_cipher", {{n}, {256}}, words(b, 4 * n), out, words(b, 256, 0, 2),
                words(b, 44, 0, 3))
      .exact(out);
}

Measurement bigSquares(Bench& b) {
  const size_t n = b.size(512 * Ki, 4 * Ki);
  const Buffer out = zeros(b, 32 * n);
  return Launch(b, "ciphers", "square_repeatedly", {{n}}, words(b, 8 * n), out, words(b, 8, 0, 2),
                0x9e3779b9U, 32)
      .exact(out);
}

Measurement blockDct(Bench& b) {
  const size_t n = b.size(4096, 512);
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "blocks", "block_dct", {{n, n}, {8, 8}}, floats(b, n * n), out, floats(b, 64, 0, 1, 2),
                Local{4 * 64}, cl_uint(n))
      .approximate(out, 1e-4);
}

Measurement pairDistances(Bench& b) {
  const size_t n = b.size(3000, 200);
  const size_t padded = (n + 15) / 16 * 16;
  const Buffer out = zeros(b, 4 * n * n);
  return Launch(b, "blocks", "pair_distances", {{padded, padded}, {16, 16}}, words(b, 200 * n, 1000), out,
                cl_int(n), 200)
      .exact(out);
}

Measurement convLayer(Bench& b) {
  const size_t side = b.size(224, 32);
  const size_t channels = b.size(64, 16);
  std::vector<uint16_t> weights;
  // Halves from 0.125 to 1.
  for (const uint32_t bits : randomWords(9 * channels * channels, 0xc00, 2)) weights.push_back(0x3000 + bits);
  const Buffer out = zeros(b, 4 * channels * side * side);
  return Launch(b, "blocks", "conv_layer", {{side, side, channels / 4}}, floats(b, channels * side * side),
                b.buffer(weights), out, cl_int(side), cl_int(channels))
      .approximate(out, 1e-4);
}

}  // namespace

std::vector<Row> applicationKernelRows() {
  return {{"kernel.chip-heat", chipHeat},
          {"kernel.pair-forces", pairForces},
          {"kernel.fourier-sum", fourierSum},
          {"kernel.nearest-centre", nearestCentre},
          {"kernel.naive-product", naiveProduct},
          {"kernel.frontier", frontier},
          {"kernel.to-grey", toGrey},
          {"kernel.resize", resize},
          {"kernel.to-lab", toLab},
          {"kernel.wavelet", wavelet},
          {"kernel.lattice", lattice},
          {"kernel.trace-spheres", traceSpheres},
          {"kernel.table-cipher", tableCipher},
          {"kernel.big-squares", bigSquares},
          {"kernel.block-dct", blockDct},
          {"kernel.pair-distances", pairDistances},
          {"kernel.conv-layer", convLayer}};
}

}  // namespace scoria::bench
