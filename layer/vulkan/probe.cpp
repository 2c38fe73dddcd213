#include "layer/vulkan/probe.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <random>

#include "layer/base/default_arithmetic.hpp"
#include "layer/base/disk_cache.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/simulation.hpp"

namespace scoria::vulkan {
namespace {

using translator::Feature;
using translator::Target;

constexpr uint32_t floatShader[] = {
#include "shaders/probe_float.spv.inc"
};
constexpr uint32_t doubleShader[] = {
#include "shaders/probe_double.spv.inc"
};

// As in probe_arithmetic.comp.
constexpr uint32_t samplesPerGroup = 64;
template <class Real>
struct Sample {
  Real a, b, c;
  Real fused, product, sum, quotient, root, reciprocalRoot, power;
};

template <class Real>
std::vector<Sample<Real>> makeSamples() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Sample<Real>> samples;
  std::vector<Real> extremes = {
      0, 3 * Limits::denorm_min(), Limits::min() / 3, Limits::min(),      1,
      3, Limits::max() / 3,        Limits::max(),     Limits::infinity(), Limits::quiet_NaN()};
  for (const Real x : std::vector(extremes)) extremes.push_back(-x);
  for (const Real a : extremes) {
    for (const Real b : extremes) samples.push_back({a, b, b});
  }
  // Next to 1, quotients and roots fall all but halfway between two numbers.
  for (int i = 0; i < 256; ++i) {
    const Real above = 1 + static_cast<Real>(i >> 2) * Limits::epsilon();
    const Real below = 1 - static_cast<Real>((i & 3) + 1) * Limits::epsilon() / 2;
    samples.insert(samples.end(), {{above, below, -1}, {below, above, 1}});
  }
  std::mt19937 random;
  const auto draw = [&] {
    return std::ldexp(std::uniform_real_distribution<Real>(1, 2)(random),
                      static_cast<int>(random() % 41) - 20);
  };
  for (int i = 0; i < 1024; ++i)
    samples.push_back({draw(), draw(), std::uniform_real_distribution<Real>(-130, 130)(random)});
  while (samples.size() < 64 * samplesPerGroup) samples.push_back({draw(), draw(), draw()});
  return samples;
}

template <class Real>
std::vector<Sample<Real>> runSamples(Device& device, std::span<const uint32_t> shader) {
  std::vector<Sample<Real>> samples = makeSamples<Real>();
  const size_t bytes = std::span(samples).size_bytes();
  const std::shared_ptr<Buffer> buffer = device.createBuffer(bytes, Placement::Host);
  std::memcpy(buffer->hostBytes(), samples.data(), bytes);
  buffer->flush();
  const std::shared_ptr<Pipeline> pipeline = Pipeline::create(device, {shader});
  const uint64_t address = buffer->address();
  Dispatch dispatch{.pipeline = pipeline.get(), .push = std::as_bytes(std::span(&address, 1))};
  dispatch.groups[0] = static_cast<uint32_t>(samples.size() / samplesPerGroup);
  const Use use{buffer.get(), writing};
  Recorder(device.stream()).dispatch({&dispatch, 1}, {{&use, 1}});
  device.stream().wait(device.stream().last());
  buffer->invalidate();
  std::memcpy(samples.data(), buffer->hostBytes(), bytes);
  return samples;
}

template <class Real>
bool isWithin(Real found, Real expected, double ulps = 0) {
  if (std::isnan(expected)) return std::isnan(found);
  if (!std::isnormal(expected)) return found == expected && std::signbit(found) == std::signbit(expected);
  return std::abs(found - expected) <=
         std::ldexp(ulps * std::numeric_limits<Real>::epsilon(), std::ilogb(expected));
}

struct Findings {
  bool fused = true;
  bool denormals = true;
  bool dividesDenormals = true;
  bool roundsToEven = true;
  bool exactDivide = true;
  bool accurateRoots = true;
  bool accurateDivide = true;
  bool accurateExp = true;
};

template <class Real>
Findings tryArithmetic(Device& device, std::span<const uint32_t> shader) {
  const auto isDenormal = [](Real x) { return std::fpclassify(x) == FP_SUBNORMAL; };
  Findings findings;
  for (const Sample<Real>& s : runSamples<Real>(device, shader)) {
    const Real fused = std::fma(s.a, s.b, s.c);
    if (isDenormal(s.a) || isDenormal(s.b)) {
      findings.denormals &= isWithin(s.product, s.a * s.c) && isWithin(s.sum, s.a + s.b);
    } else if (std::isnormal(fused)) {
      findings.fused &= s.fused == fused;
    }
    if (std::isnormal(s.a) && std::isnormal(s.b) && std::isnormal(s.c) && std::isnormal(s.a * s.c)) {
      findings.roundsToEven &= s.product == s.a * s.c && (isDenormal(s.a + s.b) || s.sum == s.a + s.b);
    }
    const bool rootsAreAccurate =
        isWithin(s.root, std::sqrt(s.a), 2) &&
        isWithin(s.reciprocalRoot, static_cast<Real>(1 / std::sqrt(double{s.c})), 2);
    const bool mayFlush = sizeof(Real) == 4 && (isDenormal(s.a) || isDenormal(s.b) || isDenormal(s.a / s.b));
    if (mayFlush) {
      findings.dividesDenormals &= isWithin(s.quotient, s.a / s.b, 2) && rootsAreAccurate;
      continue;
    }
    findings.accurateDivide &= isWithin(s.quotient, s.a / s.b, 2);
    const auto power = static_cast<Real>(std::exp2(double{s.c}));
    findings.accurateExp &= isWithin(s.power, power, s.c == std::rint(s.c) ? 0 : 2) ||
                            (isDenormal(power) && s.power <= std::numeric_limits<Real>::min());
    findings.exactDivide &= isWithin(s.quotient, s.a / s.b) && isWithin(s.root, std::sqrt(s.a));
    findings.accurateRoots &= rootsAreAccurate;
  }
  return findings;
}

Target tryTarget(Device& device) {
  const DefaultArithmetic arithmetic;
  Target target = device.physical().target;
  const Findings single = tryArithmetic<float>(device, floatShader);
  const bool widthsShareRounding =
      device.physical().properties12.roundingModeIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  const bool keepsDenormals = single.denormals && single.dividesDenormals;
  target.set(Feature::FusedFma32, single.fused)
      .set(Feature::EvenByDefault32, single.roundsToEven && !widthsShareRounding)
      .set(Feature::ExactDivide32, single.exactDivide)
      .set(Feature::AccurateDivide32, single.accurateDivide)
      .set(Feature::AccurateExp32, single.accurateExp && !keepsDenormals)
      .set(Feature::Denormals32, keepsDenormals)
      .set(Feature::AccurateRoots32, single.accurateRoots);
  // Shaders ask for float's denormal mode only where it costs nothing, and tied widths must go with it.
  if (!keepsDenormals &&
      device.physical().properties12.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE)
    target.set(Feature::DenormalMode16, false)
        .set(Feature::DenormalMode32, false)
        .set(Feature::DenormalMode64, false);
  if (target.has(Feature::Float64)) {
    const Findings wide = tryArithmetic<double>(device, doubleShader);
    target.set(Feature::FusedFma64, wide.fused)
        .set(Feature::ExactDivide64, wide.exactDivide)
        .set(Feature::Denormals64, wide.denormals || target.has(Feature::DenormalMode64));
  }
  return target;
}

Hash keyOf(const PhysicalDevice& physical) { return Device::cacheKey(physical, "target").hash(); }

std::optional<Target> cachedTarget(const PhysicalDevice& physical) {
  const auto cached = diskCache().get(keyOf(physical));
  if (!cached || cached->size() != sizeof(Target)) return std::nullopt;
  Target target;
  std::memcpy(&target, cached->data(), sizeof target);
  return target;
}

/// OpenCL has no doubles that flush denormals.
Target offered(Target tried) {
  Target target = withoutDisabledFeatures(tried);
  return target.set(Feature::Float64, target.has(Feature::Float64) && target.has(Feature::Denormals64));
}

}  // namespace

Target probeTarget(Device& device) {
  if (const std::optional<Target> cached = cachedTarget(device.physical())) return offered(*cached);
  const Target target = tryTarget(device);
  diskCache().put(keyOf(device.physical()), {reinterpret_cast<const uint8_t*>(&target), sizeof target});
  return offered(target);
}

Target probeTarget(const PhysicalDevice& physical) {
  const std::optional<Target> cached = cachedTarget(physical);
  return cached ? offered(*cached) : Device::open(physical).target();
}

Target expectedTarget(const PhysicalDevice& physical) {
  return offered(cachedTarget(physical).value_or(Target(physical.target).set(Feature::Denormals64)));
}

}  // namespace scoria::vulkan
