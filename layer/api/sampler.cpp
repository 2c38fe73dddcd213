#include "layer/core/sampler.hpp"

#include <bit>

#include "layer/api/guard.hpp"
#include "layer/api/info.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Sampler;

namespace {

bool isLinear(cl_sampler_properties filter) {
  require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE, "unknown filter mode");
  return filter == CL_FILTER_LINEAR;
}

cl_filter_mode filterMode(bool linear) { return linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST; }

/// A property list holds a float in the first bytes of a value.
float levelOf(cl_sampler_properties value) { return std::bit_cast<float>(static_cast<uint32_t>(value)); }

void setProperty(Sampler::State& state, cl_sampler_properties name, cl_sampler_properties value) {
  switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
      require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_VALUE, "normalized_coords is not a boolean");
      state.mode.normalized = value == CL_TRUE;
      break;
    case CL_SAMPLER_ADDRESSING_MODE:
      require(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
              "unknown addressing mode");
      state.mode.addressing = static_cast<translator::SamplerMode::Addressing>(value - CL_ADDRESS_NONE);
      break;
    case CL_SAMPLER_FILTER_MODE: state.mode.linear = isLinear(value); break;
    case CL_SAMPLER_MIP_FILTER_MODE_KHR: state.mode.linearMipmaps = isLinear(value); break;
    case CL_SAMPLER_LOD_MIN_KHR: state.leastLevel = levelOf(value); break;
    case CL_SAMPLER_LOD_MAX_KHR: state.greatestLevel = levelOf(value); break;
    default: fail(CL_INVALID_VALUE, "unknown sampler property");
  }
}

}  // namespace

cl_sampler clCreateSampler(cl_context handle, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* codeOut) {
  return guarded(codeOut, [&] {
    core::Context& context = checked<core::Context>(handle);
    Sampler::State state;
    setProperty(state, CL_SAMPLER_NORMALIZED_COORDS, normalized);
    setProperty(state, CL_SAMPLER_ADDRESSING_MODE, addressing);
    setProperty(state, CL_SAMPLER_FILTER_MODE, filter);
    return core::make<Sampler>(context, state, std::vector<cl_sampler_properties>());
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context handle, const cl_sampler_properties* list,
                                         cl_int* codeOut) {
  return guarded(codeOut, [&] {
    core::Context& context = checked<core::Context>(handle);
    Sampler::State state;
    const cl_sampler_properties* entry = list;
    for (; entry && *entry != 0; entry += 2) {
      for (const cl_sampler_properties* earlier = list; earlier != entry; earlier += 2)
        require(*earlier != *entry, CL_INVALID_VALUE, "a sampler property is given twice");
      setProperty(state, entry[0], entry[1]);
    }
    return core::make<Sampler>(context, state, std::vector(list, list ? entry + 1 : nullptr));
  });
}

cl_int clRetainSampler(cl_sampler handle) {
  return guarded([&] { checked<Sampler>(handle).retain(); });
}

cl_int clReleaseSampler(cl_sampler handle) {
  return guarded([&] { checked<Sampler>(handle).release(); });
}

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t size, void* value, size_t* sizeOut) {
  return guarded([&] {
    const Sampler& sampler = checked<Sampler>(handle);
    const Sampler::State& state = sampler.state();
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_SAMPLER_REFERENCE_COUNT: return reply.value<cl_uint>(sampler.referenceCount());
      case CL_SAMPLER_CONTEXT: return reply.value<cl_context>(sampler.context().handle());
      case CL_SAMPLER_NORMALIZED_COORDS: return reply.value<cl_bool>(state.mode.normalized);
      case CL_SAMPLER_ADDRESSING_MODE:
        return reply.value<cl_addressing_mode>(CL_ADDRESS_NONE + static_cast<cl_uint>(state.mode.addressing));
      case CL_SAMPLER_FILTER_MODE: return reply.value<cl_filter_mode>(filterMode(state.mode.linear));
      case CL_SAMPLER_MIP_FILTER_MODE_KHR:
        return reply.value<cl_filter_mode>(filterMode(state.mode.linearMipmaps));
      case CL_SAMPLER_LOD_MIN_KHR: return reply.value<cl_float>(state.leastLevel);
      case CL_SAMPLER_LOD_MAX_KHR: return reply.value<cl_float>(state.greatestLevel);
      case CL_SAMPLER_PROPERTIES: return reply.array(sampler.properties());
      default: InfoReply::unknown();
    }
  });
}
