#include "translator/environment.hpp"

#include <algorithm>

#include "translator/reader/statements.hpp"

namespace scoria::translator {
namespace {

using enum spv::Capability;

// clang-format off
constexpr spv::Capability everywhere[] = {
    Addresses, Linkage, Kernel, GenericPointer, UniformDecoration, Groups,
    Vector16, Float16Buffer, Int8, Int16, Int64, BitInstructions,
    ExpectAssumeKHR, OptNoneEXT, UnstructuredLoopControlsINTEL,
    ImageBasic, ImageReadWrite, ImageMipmap, LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer,
    DotProduct, DotProductInputAll, DotProductInput4x8Bit, DotProductInput4x8BitPacked,
    GroupUniformArithmeticKHR, AtomicFloat32AddEXT, AtomicFloat32MinMaxEXT,
};

constexpr spv::Capability withSubgroups[] = {
    SubgroupDispatch, GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic,
    GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformClustered,
    GroupNonUniformRotateKHR,
};

/// Some producers declare these without using what they stand for.
constexpr spv::Capability tolerated[] = {Shader, Matrix, ImageMSArray, ImageQuery};
// clang-format on

constexpr const char* instructionSets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

constexpr const char* extensions[] = {
    "SPV_EXT_optnone",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_INTEL_optnone",
    "SPV_INTEL_unstructured_loop_controls",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

}  // namespace

std::span<const char* const> supportedInstructionSets() { return instructionSets; }

std::span<const char* const> supportedExtensions() { return extensions; }

std::vector<uint32_t> supportedCapabilities(const Target& target) {
  std::vector<uint32_t> list;
  const auto addIf = [&](bool present, std::span<const spv::Capability> capabilities) {
    if (!present) return;
    for (const spv::Capability capability : capabilities) list.push_back(static_cast<uint32_t>(capability));
  };
  addIf(true, everywhere);
  addIf(target.has(Feature::Subgroups), withSubgroups);
  addIf(target.has(Feature::Float16), {{Float16}});
  addIf(target.has(Feature::Float64), {{Float64}});
  addIf(target.has(Feature::Int64Atomics), {{Int64Atomics}});
  addIf(target.has(Feature::Float64) && target.has(Feature::Int64Atomics),
        {{AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT}});
  return list;
}

namespace reader {
namespace {

constexpr const char* graphicsModule = "this is a graphics (shader) SPIR-V module, not one of OpenCL kernels";

/// What depends on the device is checked where a kernel reaches it, not where it is declared.
void checkCapability(spv::Capability capability) {
  static const std::vector<uint32_t>& known = *new auto(supportedCapabilities(Target::desktop()));
  if (std::ranges::count(known, static_cast<uint32_t>(capability)) == 0 &&
      std::ranges::count(tolerated, capability) == 0) {
    throw Error("the SPIR-V capability " + nameOf(capability) + " is not supported");
  }
}

void checkExtension(const std::string& name) {
  if (std::ranges::find(extensions, name) == std::end(extensions)) {
    throw Error("the SPIR-V extension " + name + " is not supported");
  }
}

void checkModel(spv::AddressingModel addressing, spv::MemoryModel memory) {
  if (addressing == spv::AddressingModel::Physical32) {
    throw Error("this is a 32-bit SPIR-V module (Physical32); the device has 64-bit addresses");
  }
  if (addressing != spv::AddressingModel::Physical64 || memory != spv::MemoryModel::OpenCL) {
    throw Error(graphicsModule);
  }
}

}  // namespace

void checkEnvironment(const Binary& binary) {
  // First, since a foreign module is better named as such than by one of its capabilities.
  const Statement& model = *std::ranges::find(binary.globals(), spv::Op::OpMemoryModel, &Statement::op);
  checkModel(model.as<spv::AddressingModel>(0), model.as<spv::MemoryModel>(1));
  for (const Statement& s : binary.globals()) {
    if (s.op == spv::Op::OpCapability) checkCapability(s.as<spv::Capability>(0));
    if (s.op == spv::Op::OpExtension) checkExtension(s.string(0));
    if (s.op == spv::Op::OpEntryPoint && s.as<spv::ExecutionModel>(0) != spv::ExecutionModel::Kernel) {
      throw Error(graphicsModule);
    }
  }
}

}  // namespace reader
}  // namespace scoria::translator
