#include "layer/vulkan/probe.hpp"

#include <cstring>
#include <limits>

#include "layer/base/disk_cache.hpp"
#include "layer/base/settings.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"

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

struct Findings {
  bool fused;
  bool denormals;
};

template <class Real>
Findings tryArithmetic(Device& device, std::span<const uint32_t> shader) {
  // As in probe_arithmetic.comp.
  struct Probe {
    Real a, b, c, fused;
    Real tiny, factor, scaled, summed;
  };
  constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  constexpr Real denormal = std::numeric_limits<Real>::denorm_min();
  // The product is 1 - epsilon^2, which rounds to 1 if it is rounded at all.
  Probe probe{.a = 1 + epsilon, .b = 1 - epsilon, .c = -1, .tiny = 2 * denormal, .factor = 1.5};

  const std::shared_ptr<Buffer> buffer = device.createBuffer(sizeof probe, Placement::Host);
  std::memcpy(buffer->hostBytes(), &probe, sizeof probe);
  buffer->flush();
  const Pipeline pipeline(device, {shader});
  const uint64_t address = buffer->address();
  const Dispatch dispatch{.pipeline = &pipeline, .push = std::as_bytes(std::span(&address, 1))};
  const Use use{buffer.get(), writing};
  Recorder(device.stream()).dispatch({&dispatch, 1}, {{&use, 1}});
  device.stream().wait(device.stream().last());
  buffer->invalidate();
  std::memcpy(&probe, buffer->hostBytes(), sizeof probe);

  // By their bits, since the application may have told this thread to treat denormals as zero.
  constexpr Real expected[] = {3 * denormal, 5 * denormal};
  const Real found[] = {probe.scaled, probe.summed};
  return {probe.fused == -epsilon * epsilon, std::memcmp(found, expected, sizeof expected) == 0};
}

Target tryTarget(Device& device) {
  Target target = device.physical().target;
  target.set(Feature::FusedFma32, tryArithmetic<float>(device, floatShader).fused);
  if (target.has(Feature::Float64)) {
    const Findings findings = tryArithmetic<double>(device, doubleShader);
    target.set(Feature::FusedFma64, findings.fused)
        .set(Feature::Denormals64, findings.denormals || target.has(Feature::DenormalMode64));
  }
  return target;
}

}  // namespace

Target probeTarget(Device& device) {
  const Hash key = device.cacheKey("target").hash();
  Target target;
  if (const auto cached = diskCache().get(key); cached && cached->size() == sizeof target) {
    std::memcpy(&target, cached->data(), sizeof target);
  } else {
    target = tryTarget(device);
    diskCache().put(key, {reinterpret_cast<const uint8_t*>(&target), sizeof target});
  }
  for (const translator::FeatureName& entry : translator::featureNames) {
    if (settings().disables(entry.name)) target.set(entry.feature, false);
  }
  return target;
}

}  // namespace scoria::vulkan
