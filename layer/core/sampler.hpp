#pragma once

#include <cfloat>
#include <span>
#include <vector>

#include "layer/core/context.hpp"
#include "translator/images.hpp"

namespace scoria::core {

/// Only a description: shaders are specialised on it, and kernels copy it.
class Sampler final : public ApiObject<cl_sampler, ObjectKind::Sampler> {
 public:
  struct State {
    translator::SamplerMode mode{.addressing = translator::SamplerMode::Addressing::Clamp,
                                 .normalized = true};
    float leastLevel = 0;
    float greatestLevel = FLT_MAX;
  };

  /// `properties` are as the application gave them, with the terminator; empty if it gave none.
  Sampler(Context& context, const State& state, std::vector<cl_sampler_properties> properties)
      : context_(context), state_(state), properties_(std::move(properties)) {}

  Context& context() const { return *context_; }
  Context* owningContext() override { return context_.get(); }
  const State& state() const { return state_; }
  std::span<const cl_sampler_properties> properties() const { return properties_; }

 private:
  const Ref<Context> context_;
  const State state_;
  const std::vector<cl_sampler_properties> properties_;
};

}  // namespace scoria::core
