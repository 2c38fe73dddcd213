// Kernels whose arguments recur are rebuilt in the background; no launch may notice.

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "tests/support/fixture.hpp"

namespace scoria::test {
namespace {

using Specialization = OpenClTest;

size_t shadersDumped() {
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(std::getenv("SCORIA_DUMP"))) {
    const std::string name = entry.path().filename();
    count += name.ends_with(".vk.spv");
  }
  return count;
}

TEST_F(Specialization, ResultsFollowTheArgumentsWhileVariantsComeAndGo) {
  const auto wrap = kernel(R"(
      kernel void k(global int *out, int divisor, local int *scratch, int rounds) {
        int i = get_global_id(0);
        scratch[get_local_id(0)] = 0;
        for (int r = 0; r < rounds; r++) scratch[get_local_id(0)] += (i * r - 70) % divisor;
        out[i] = scratch[get_local_id(0)];
      })");
  constexpr int items = 1 << 15;
  const auto out = buffer(std::vector<int>(items));
  const auto check = [&](int divisor, int rounds) {
    launch(wrap, {{items}, {64}}, out, divisor, Local{64 * sizeof(int)}, rounds);
    std::vector<int> expected(items);
    for (int i = 0; i < items; ++i) {
      for (int r = 0; r < rounds; ++r) expected[i] += (i * r - 70) % divisor;
    }
    ASSERT_TRUE(read<int>(out) == expected) << divisor << " " << rounds;
  };
  while (shadersDumped() < 2 && !HasFailure()) check(7, 3);
  for (int round = 0; round < 12; ++round) {
    for (int repeat = 0; repeat < 6; ++repeat) check(round - 13, round % 3 + 1);
    check(7, 3);
    check(7, 2);
  }
}

}  // namespace
}  // namespace scoria::test
