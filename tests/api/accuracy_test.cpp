// Samples each maths function in each precision against long double, with OpenCL's bounds.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/fixture.hpp"

#include <CL/cl_ext.h>

namespace scoria::test {
namespace {

using Exact = long double;
constexpr Exact pi = std::numbers::pi_v<Exact>;
constexpr Exact infinity = std::numeric_limits<Exact>::infinity();
constexpr Exact notANumber = std::numeric_limits<Exact>::quiet_NaN();

Exact sinPi(Exact x) {
  const Exact rest = x - std::rint(x);
  if (rest == 0) return std::copysign(0.0L, x);
  return std::sin(pi * rest) * (std::fmod(std::rint(x), 2) == 0 ? 1 : -1);
}

Exact cosPi(Exact x) { return sinPi(0.5L - std::abs(std::remainder(x, 2))); }

Exact positivePower(Exact x, Exact y) {
  const bool undefined = x < 0 || std::isnan(y * std::log(std::abs(x)));
  return undefined ? notANumber : std::pow(std::abs(x), y);
}

Exact root(Exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return notANumber;
  return std::copysign(std::pow(std::abs(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

Exact fraction(Exact x) { return x == 0 || std::isinf(x) ? std::copysign(0.0L, x) : x - std::floor(x); }

Exact lowQuotient(Exact x, Exact y) {
  int quotient = 0;
  return std::isnan(std::remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

bool isGammaPole(Exact x) { return x <= 0 && x == std::floor(x); }

Exact gammaSign(Exact x) {
  if (isGammaPole(x)) return 0;
  return x < 0 && std::fmod(std::floor(x), 2) != 0 ? -1 : 1;
}

struct Function {
  const char* name;
  const char* expression;      ///< Of x, y, z and the integer n; it may use t and i for second results.
  std::array<double, 3> ulps;  ///< For half, float and double; 0.5 is correct rounding.
  Exact (*exact)(Exact x, Exact y, Exact z, int n);
  const char* options = "";
};

#define OF(value)                                                                  \
  []([[maybe_unused]] Exact x, [[maybe_unused]] Exact y, [[maybe_unused]] Exact z, \
     [[maybe_unused]] int n) -> Exact { return value; }
#define UNARY(name, ...) {#name, #name "(x)", {__VA_ARGS__}, OF(name##l(x))}
#define BINARY(name, ...) {#name, #name "(x, y)", {__VA_ARGS__}, OF(name##l(x, y))}
constexpr char roundCorrectly[] = "-cl-fp32-correctly-rounded-divide-sqrt";

const Function functions[] = {
    UNARY(acos, 2, 4, 4),
    UNARY(acosh, 2, 4, 4),
    UNARY(asin, 2, 4, 4),
    UNARY(asinh, 2, 4, 4),
    UNARY(atan, 2, 5, 5),
    UNARY(atanh, 2, 5, 5),
    UNARY(cbrt, 2, 2, 2),
    UNARY(ceil, 0, 0, 0),
    UNARY(cos, 2, 4, 4),
    UNARY(cosh, 2, 4, 4),
    UNARY(erf, 4, 16, 16),
    UNARY(erfc, 4, 16, 16),
    UNARY(exp, 2, 3, 3),
    UNARY(exp2, 2, 3, 3),
    UNARY(exp10, 2, 3, 3),
    UNARY(expm1, 2, 3, 3),
    UNARY(floor, 0, 0, 0),
    UNARY(log, 2, 3, 3),
    UNARY(log2, 2, 3, 3),
    UNARY(log10, 2, 3, 3),
    UNARY(log1p, 2, 2, 2),
    UNARY(logb, 0, 0, 0),
    UNARY(rint, 0, 0, 0),
    UNARY(round, 0, 0, 0),
    UNARY(sin, 2, 4, 4),
    UNARY(sinh, 2, 4, 4),
    UNARY(sqrt, 1.5, 3, 0.5),
    UNARY(tan, 2, 5, 5),
    UNARY(tanh, 2, 5, 5),
    UNARY(tgamma, 4, 16, 16),
    UNARY(trunc, 0, 0, 0),
    BINARY(atan2, 2, 6, 6),
    BINARY(fdim, 0.5, 0.5, 0.5),
    BINARY(fmod, 0, 0, 0),
    BINARY(hypot, 2, 4, 4),
    BINARY(pow, 4, 16, 16),
    BINARY(remainder, 0, 0, 0),
    {"acospi", "acospi(x)", {2, 5, 5}, OF(std::acos(x) / pi)},
    {"asinpi", "asinpi(x)", {2, 5, 5}, OF(std::asin(x) / pi)},
    {"atanpi", "atanpi(x)", {2, 5, 5}, OF(std::atan(x) / pi)},
    {"atan2pi", "atan2pi(x, y)", {2, 6, 6}, OF(std::atan2(x, y) / pi)},
    {"sinpi", "sinpi(x)", {2, 4, 4}, OF(sinPi(x))},
    {"cospi", "cospi(x)", {2, 4, 4}, OF(cosPi(x))},
    {"tanpi", "tanpi(x)", {2, 6, 6}, OF(sinPi(x) / cosPi(x))},
    {"sincos", "(sincos(x, &t), t)", {2, 4, 4}, OF(std::cos(x))},
    {"rsqrt", "rsqrt(x)", {1, 2, 2}, OF(1 / std::sqrt(x))},
    {"divide", "x / y", {1, 2.5, 0.5}, OF(x / y)},
    {"reciprocal", "1 / x", {1, 2.5, 0.5}, OF(1 / x)},
    {"exact_divide", "x / y", {1, 0.5, 0.5}, OF(x / y), roundCorrectly},
    {"exact_sqrt", "sqrt(x)", {1.5, 0.5, 0.5}, OF(std::sqrt(x)), roundCorrectly},
    {"fma", "fma(x, y, z)", {0.5, 0.5, 0.5}, OF(std::fma(x, y, z))},
    {"ldexp", "ldexp(x, n)", {0.5, 0.5, 0.5}, OF(std::ldexp(x, n))},
    {"frexp", "(t = frexp(x, &i), ldexp(t, i))", {0, 0, 0}, OF(x)},
    {"fract", "fract(x, &t)", {1, 1, 1}, OF(fraction(x))},
    {"modf", "modf(x, &t)", {0, 0, 0}, OF(std::modf(x, &y))},
    {"remquo", "remquo(x, y, &i)", {0, 0, 0}, OF(std::remainder(x, y))},
    {"remquo_quotient", "(remquo(x, y, &i), (T)(i % 8))", {0, 0, 0}, OF(lowQuotient(x, y))},
    {"pown", "pown(x, n)", {4, 16, 16}, OF(std::pow(x, n))},
    {"powr", "powr(x, y)", {4, 16, 16}, OF(positivePower(x, y))},
    {"rootn", "rootn(x, n)", {4, 16, 16}, OF(root(x, n))},
    // OpenCL gives lgamma special values, but no bound; near zero it is held to that of tgamma.
    {"lgamma_poles", "x <= 0 && x == floor(x) ? lgamma(x) : 0", {}, OF(isGammaPole(x) ? infinity : 0)},
    {"lgamma_near_zero",
     "fabs(x) < 0.25f ? lgamma(x) : 0",
     {4, 16, 16},
     OF(std::abs(x) < 0.25L ? lgammal(x) : 0)},
    {"lgamma_sign", "(lgamma_r(x, &i), isnan(x) ? 1 : i)", {}, OF(gammaSign(x))},
    {"fma_of_zero", "fma(x, y, (T)0)", {0.5, 0.5, 0.5}, OF(std::fma(x, y, 0.0L))},
    {"zero_added", "x + 0", {}, OF(x + 0)},
    {"taken_from_zero", "0 - x", {}, OF(0 - x)},
    // Only the Vulkan driver sees that this zero is a constant.
    {"over_late_zero", "x / (T)(get_local_size(1) - 1)", {}, OF(x * infinity)},
    {"late_zero_over", "(T)(get_local_size(1) - 1) / x", {}, OF(0 / x)},
    {"length", "length((T3)(x, y, z))", {2, 4, 5}, OF(std::sqrt(x * x + y * y + z * z))},
};

struct Precision {
  std::string name;
  size_t index;
  cl_device_info query;
  int digits;
  int greatestExponent;

  Exact leastNormal() const { return std::ldexp(1.0L, 1 - greatestExponent); }
  Exact overflow() const { return std::ldexp(1.0L, greatestExponent + 1); }
  bool isDenormal(Exact x) const { return x != 0 && std::abs(x) < leastNormal(); }

  Exact error(Exact found, Exact exact) const {
    if (std::isnan(exact) || std::isnan(found)) return std::isnan(exact) == std::isnan(found) ? 0 : infinity;
    if (exact == 0 || std::isinf(exact)) {
      return found == exact && std::signbit(found) == std::signbit(exact) ? 0 : infinity;
    }
    const auto finite = [&](Exact x) { return std::clamp(x, -overflow(), overflow()); };
    const int exponent = std::clamp(std::ilogb(exact), 1 - greatestExponent, greatestExponent);
    return std::ldexp(std::abs(finite(found) - finite(exact)), digits - 1 - exponent);
  }
};

/// Every pair of special values; then numbers of any size, and of the sizes that programs use.
template <class T>
std::vector<T> makeArguments(const Precision& precision, size_t count) {
  std::vector<Exact> specials = {0,
                                 0.5,
                                 1,
                                 1.5,
                                 2,
                                 3,
                                 pi / 2,
                                 pi,
                                 std::ldexp(1 + std::ldexp(1.0L, 1 - precision.digits), 31),
                                 infinity,
                                 notANumber,
                                 precision.leastNormal(),
                                 precision.leastNormal() / 16,
                                 precision.overflow() * (1 - std::ldexp(1.0L, -precision.digits))};
  for (const Exact x : std::vector(specials)) specials.push_back(-x);
  std::vector<T> values;
  const auto add = [&](Exact x) { values.push_back(static_cast<T>(static_cast<double>(x))); };
  for (const Exact x : specials) {
    for (const Exact y : specials)
      std::ranges::for_each(std::array{x, y, specials[values.size() % specials.size()]}, add);
  }
  std::mt19937_64 random;
  while (values.size() < 3 * count) {
    const int spread = std::array{1, 4, 8, precision.greatestExponent + precision.digits / 2}[random() % 4];
    for (int i = 0; i < 2; ++i) {
      add(std::ldexp(std::uniform_real_distribution<Exact>(-2, 2)(random),
                     std::uniform_int_distribution<int>(-spread, spread)(random)));
    }
    // Half of the addends cancel the product.
    const Exact product = static_cast<Exact>(values.back()) * static_cast<Exact>(values.end()[-2]);
    add(random() % 2 == 0 ? -product : std::ldexp(product / 3, static_cast<int>(random() % 129) - 64));
  }
  return values;
}

struct Accuracy : OpenClTest, testing::WithParamInterface<Function> {
  template <class T>
  void measure(const Precision& precision) {
    const auto config = info<cl_device_fp_config>(clGetDeviceInfo, device, precision.query);
    if (config == 0) GTEST_SKIP() << "the device has no " << precision.name;
    const Function& function = GetParam();
    const std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef " + precision.name +
                               " T; typedef " + precision.name + "3 T3;" + R"(
        kernel void k(global T* out, global const T* in, global const int* integers) {
          const size_t id = get_global_id(0);
          T x = in[3 * id], y = in[3 * id + 1], z = in[3 * id + 2], t;
          int n = integers[id], i;
          out[id] = )" + function.expression +
                               ";}";
    constexpr size_t count = 1 << 14;
    const std::vector<T> arguments = makeArguments<T>(precision, count);
    std::vector<cl_int> integers(count);
    std::mt19937 random;
    for (cl_int& n : integers)
      n = std::bit_cast<cl_int>(static_cast<uint32_t>(random())) >> (20 + random() % 11);
    const Buffer out = buffer(count * sizeof(T));
    launch(kernel(source, "k", function.options), {{count}}, out, buffer(arguments), buffer(integers));
    const std::vector<T> results = read<T>(out);

    const bool flushes = (config & CL_FP_DENORM) == 0;
    const auto isFlushed = [&](Exact x) { return flushes && precision.isDenormal(x); };
    int failures = 0;
    for (size_t id = 0; id < count && failures < 4; ++id) {
      const Exact x = arguments[3 * id], y = arguments[3 * id + 1], z = arguments[3 * id + 2];
      const Exact found = results[id];
      const Exact exact = function.exact(x, y, z, integers[id]);
      if (isFlushed(x) || isFlushed(y) || isFlushed(z) || (isFlushed(exact) && found == 0)) continue;
      const Exact error = precision.error(found, exact);
      if (error <= function.ulps[precision.index]) continue;
      ++failures;
      ADD_FAILURE() << function.expression << " is " << error << " ulp off" << std::hexfloat
                    << " at x = " << double(x) << ", y = " << double(y) << ", z = " << double(z)
                    << ", n = " << integers[id] << ": " << double(found) << " for " << double(exact);
    }
  }
};

TEST_P(Accuracy, Half) { measure<_Float16>({"half", 0, CL_DEVICE_HALF_FP_CONFIG, 11, 15}); }
TEST_P(Accuracy, Float) { measure<float>({"float", 1, CL_DEVICE_SINGLE_FP_CONFIG, 24, 127}); }
TEST_P(Accuracy, Double) { measure<double>({"double", 2, CL_DEVICE_DOUBLE_FP_CONFIG, 53, 1023}); }

INSTANTIATE_TEST_SUITE_P(, Accuracy, testing::ValuesIn(functions),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace scoria::test
