#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace scoria::translator {

enum class Feature : uint8_t {
#define FEATURE(enumerator, name, meaning) enumerator,
#include "translator/features.def"
#undef FEATURE
};

struct FeatureName {
  Feature feature;
  std::string_view name;
  std::string_view meaning;
};

inline constexpr FeatureName featureNames[] = {
#define FEATURE(enumerator, name, meaning) {Feature::enumerator, name, meaning},
#include "translator/features.def"
#undef FEATURE
};

/// All that the translator knows of a device. It has no padding, so its bytes can go into a cache key.
struct Target {
  uint64_t features = 0;
  uint32_t pushConstantBytes = 128;
  uint32_t subgroupSize = 32;

  constexpr bool has(Feature feature) const { return (features >> static_cast<unsigned>(feature) & 1) != 0; }

  constexpr Target& set(Feature feature, bool present = true) {
    const uint64_t bit = uint64_t{1} << static_cast<unsigned>(feature);
    features = present ? features | bit : features & ~bit;
    return *this;
  }

  /// A current desktop GPU: the target when there is no device to ask.
  static constexpr Target desktop() {
    Target target;
    for (const FeatureName& entry : featureNames) target.set(entry.feature);
    for (Feature rare : {Feature::ExplicitLocalLayout, Feature::CpuLanes, Feature::EvenByDefault32,
                         Feature::DenormalMode16, Feature::DenormalMode32, Feature::DenormalMode64,
                         Feature::ExactDivide32, Feature::ExactDivide64, Feature::AccurateRoots32,
                         Feature::AccurateDivide32, Feature::AccurateExp32, Feature::Denormals32}) {
      target.set(rare, false);
    }
    return target;
  }

  bool operator==(const Target&) const = default;
};

}  // namespace scoria::translator
