// Integer arithmetic, native or emulated, against the host's.

#include <algorithm>
#include <bit>
#include <random>

#include "tests/support/fixture.hpp"

namespace scoria::test {
namespace {

using Integers = OpenClTest;

uint32_t as_uint(float x) { return std::bit_cast<uint32_t>(x); }
using std::max;
using std::min;

// OpenCL C and C++ alike: a and b are of an unsigned type U, x and y the same bits as a signed S, and n is
// below their width.
// clang-format off
#define EXPRESSIONS(X)                                                                                \
  X((U)(a + b)) X((U)(a - b)) X((U)(1UL * a * b)) X((U)-a) X((U)~a) X(x)                              \
  X(b ? a / b : 0) X(b ? a % b : 0) X(a / 10) X(y && y != -1 ? x / y : 0) X(y && y != -1 ? x % y : 0) \
  X(x / 8) X(x % -8) X(x / -10)                                                                       \
  X((U)(1UL * a << n)) X(a >> n) X(x >> n) X(min(a, b)) X(max(x, y))                                  \
  X((a < b) + 2 * (a >= b) + 4 * (x <= y) + 8 * (x > y) + 16 * (a == b))                              \
  X(as_uint((float)a)) X(as_uint((float)x)) X((U)((float)a * 0.75F)) X((S)((float)x * 0.75F))
// clang-format on

/// Powers of two and their neighbours, floats' ties, and numbers of every length.
template <class U>
std::vector<U> samples(size_t count, unsigned seed) {
  std::mt19937_64 random(seed);
  const auto position = [&] { return random() % (8 * sizeof(U)); };
  std::vector<U> values(count);
  for (U& value : values) {
    const uint64_t kinds[] = {uint64_t{1} << position(), uint64_t{0x1000001} << position(),
                              uint64_t{static_cast<U>(random())} >> position(), random()};
    value = static_cast<U>(kinds[random() % 4] + random() % 3 - 1);
    if (random() % 4 == 0) value = static_cast<U>(-value);
  }
  return values;
}

template <class U>
void compareWithHost(const Session& session, const std::string& name) {
  using S = std::make_signed_t<U>;
#define STORE(expression) "out[at++ * get_global_size(0) + i] = " #expression ";\n"
  const std::string source = "typedef u" + name + " U; typedef " + name + R"( S;
      kernel void k(global const U* first, global const U* second, global ulong* out) {
        size_t i = get_global_id(0), at = 0;
        U a = first[i], b = second[i], n = b % (8 * sizeof(U));
        S x = a, y = b;
      )" EXPRESSIONS(STORE) "}";
#define QUOTE(expression) #expression,
  constexpr const char* texts[] = {EXPRESSIONS(QUOTE)};
  constexpr size_t count = 1 << 14;
  const std::vector<U> first = samples<U>(count, 1);
  const std::vector<U> second = samples<U>(count, 2);
  const Buffer out = session.buffer(count * std::size(texts) * sizeof(uint64_t));
  session.launch(session.kernel(source), {{count}}, session.buffer(first), session.buffer(second), out);
  const std::vector<uint64_t> found = session.read<uint64_t>(out);
  for (size_t i = 0; i < count; ++i) {
    const U a = first[i], b = second[i], n = b % (8 * sizeof(U));
    const S x = a, y = b;
#define COMPUTE(expression) static_cast<uint64_t>(expression),
    const uint64_t expected[] = {EXPRESSIONS(COMPUTE)};
    for (size_t at = 0; at < std::size(texts); ++at) {
      if (found[at * count + i] == expected[at]) continue;
      FAIL() << name << ": " << texts[at] << " is " << found[at * count + i] << ", not " << expected[at]
             << ", for " << +a << " and " << +b;
    }
  }
}

TEST_F(Integers, OfEveryWidthComputeAsOnTheHost) {
  compareWithHost<uint8_t>(*this, "char");
  compareWithHost<uint16_t>(*this, "short");
  compareWithHost<uint32_t>(*this, "int");
  compareWithHost<uint64_t>(*this, "long");
}

}  // namespace
}  // namespace scoria::test
