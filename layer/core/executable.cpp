#include "layer/core/executable.hpp"

#include <algorithm>
#include <cstring>

#include "layer/base/log.hpp"
#include "layer/core/cached.hpp"
#include "layer/core/dump.hpp"
#include "layer/core/image_arguments.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/pipeline.hpp"
#include "layer/vulkan/trace.hpp"
#include "layer/vulkan/transfers.hpp"
#include "translator/array_lengths.hpp"
#include "translator/initializer.hpp"

namespace scoria::core {
namespace {

/// The modules are translated as one, so a liberty is taken only if all of them allow it.
translator::Options optionsOf(const ProgramBinary& binary) {
  return {.optimize = !binary.anyModuleHas(ProgramBinary::Unoptimized),
          .relaxedMath = binary.allModulesHave(ProgramBinary::RelaxedMath),
          .denormalsAreZero = binary.allModulesHave(ProgramBinary::DenormalsAreZero),
          .correctlyRoundedDivideSqrt = binary.anyModuleHas(ProgramBinary::CorrectlyRoundedDivideSqrt),
          .checksBounds = settings().check,
          .foldsArrayLengths = true};
}

std::vector<uint8_t> relocated(const translator::ProgramData& data, uint64_t address) {
  std::vector<uint8_t> bytes = data.bytes;
  for (const uint64_t offset : data.relocations) {
    uint64_t pointer = 0;
    bytes.resize(std::max<size_t>(bytes.size(), offset + sizeof pointer));
    std::memcpy(&pointer, &bytes[offset], sizeof pointer);
    pointer += address;
    std::memcpy(&bytes[offset], &pointer, sizeof pointer);
  }
  return bytes;
}

void checkLocalMemory(const Device& device, std::string_view name, const translator::Reflection& reflection,
                      std::span<const uint32_t> constants) {
  uint64_t needed = reflection.localBytes;
  for (size_t id = 0; id < reflection.localPadding.size(); ++id) {
    const uint64_t padding = reflection.localPadding[id];
    if (padding != 0) needed += (constants[id] + padding - 1) / padding * padding;
  }
  if (needed <= device.localMemorySize()) return;
  fail(CL_OUT_OF_RESOURCES,
       std::string(name) + " needs " + std::to_string(needed) +
           " bytes of local memory with the padding that aligns it, and the device has " +
           std::to_string(device.localMemorySize()));
}

}  // namespace

KernelShader::KernelShader(Device& device, std::string_view name, const translator::ShaderKey& key,
                           translator::Shader shader)
    : device_(device),
      name_(name),
      classes_(key.arguments.begin(), key.arguments.end()),
      key_(key),
      shader_(std::move(shader)) {
  key_.arguments = classes_;
  const std::vector<uint8_t>& tables = shader_.reflection.tables;
  if (!tables.empty()) tables_ = device_.vulkan().createBuffer(tables.size(), tables);
}

const vulkan::Pipeline& KernelShader::pipeline(std::span<const uint32_t> constants) {
  uint32_t hash = 0;
  for (const uint32_t constant : constants) hash = hash * 1021 + constant;
  const auto matches = [&](const Specialized& entry) {
    return std::ranges::equal(entry.constants, constants);
  };
  const auto create = [&] {
    checkLocalMemory(device_, name_, shader_.reflection, constants);
    log(LogLevel::Debug, "creating a pipeline for " + std::string(name_));
    const std::vector<vulkan::Binding> bindings =
        bindingsFor(device_.physical(), shader_.reflection.descriptors);
    const std::vector<uint32_t> spirv = translator::foldArrayLengths(shader_.spirv, constants);
    const vulkan::PipelineSource source{.spirv = spirv,
                                        .constants = constants,
                                        .fixedSubgroupSize = shader_.reflection.usesSubgroups,
                                        .name = name_,
                                        .bindings = bindings};
    return Specialized{{constants.begin(), constants.end()},
                       vulkan::Pipeline::create(device_.vulkan(), source)};
  };
  return *buckets_[hash % buckets_.size()].findOrAdd(mutex_, matches, create).pipeline;
}

Executable::Executable(Device& device, std::shared_ptr<const ProgramBinary> binary)
    : device_(device),
      binary_(std::move(binary)),
      identity_(cacheKey("executable", binary_->modules, device.vulkan().target(), settings().check)),
      uniformGroups_(binary_->allModulesHave(ProgramBinary::UniformGroups)),
      declarations_(cached(identity_, [&] { return Declarations{linked().kernels(), linked().data()}; })),
      hasInitializer_(!declarations_.kernels.empty() &&
                      declarations_.kernels.back().name == translator::initializerName),
      shaders_(declarations_.kernels.size()) {
  if (data().size + data().alignment > device.maxAllocationSize()) {
    throw translator::Error("the program's variables take " + std::to_string(data().size) +
                            " bytes, more than the device can allocate");
  }
  for (size_t index = 0; index < kernels().size(); ++index)
    kernelsByName_.emplace(kernels()[index].name, index);
}

std::optional<size_t> Executable::findKernel(std::string_view name) const {
  const auto found = kernelsByName_.find(name);
  return found == kernelsByName_.end() ? std::nullopt : std::optional(found->second);
}

const translator::Program& Executable::linked() {
  const std::lock_guard lock(mutex_);
  if (linked_) return *linked_;
  std::vector<std::vector<translator::Specialization>> specializations;
  std::vector<translator::Input> inputs;
  for (const ProgramBinary::Module& module : binary_->modules) {
    std::vector<translator::Specialization>& values = specializations.emplace_back();
    for (const auto& [id, size, bits] : module.specializations) values.push_back({id, size, bits});
    inputs.push_back({module.spirv, values});
  }
  return linked_.emplace(inputs, optionsOf(*binary_), device_.vulkan().target());
}

const Executable::Variables& Executable::variables() {
  return variables_.get([&] {
    // A variable may ask for more alignment than a buffer has.
    const uint64_t alignment = data().alignment;
    const uint64_t room = alignment > vulkan::Buffer::alignment ? alignment : 0;
    const std::shared_ptr<vulkan::Buffer> buffer =
        device_.vulkan().createBuffer(std::max<uint64_t>(data().size + room, 1));
    const uint64_t padding = -buffer->address() % alignment;
    const uint64_t address = buffer->address() + padding;
    std::vector<uint8_t> bytes = relocated(data(), address);
    bytes.insert(bytes.begin(), padding, 0);
    device_.vulkan().transfers().initialize(*buffer, padding + data().size, bytes);
    return Variables{buffer, address};
  });
}

translator::Shader Executable::translate(size_t kernel, const translator::ShaderKey& key) {
  const std::string& name = this->kernel(kernel).name;
  const vulkan::TraceSpan span("build", "translate", name);
  translator::Shader shader = cached(cacheKey("shader", identity_, kernel, key), [&] {
    log(LogLevel::Debug, "translating " + name);
    try {
      return linked().translate(kernel, key);
    } catch (const translator::Error& error) {
      fail(CL_INVALID_PROGRAM_EXECUTABLE, "the kernel " + name + " cannot be translated: " + error.what());
    }
  });
  dump(name, "vk.spv", std::as_bytes(std::span(shader.spirv)));
  return shader;
}

KernelShader& Executable::shader(size_t kernel, const translator::ShaderKey& key) {
  KernelShaders& shaders = shaders_[kernel];
  return shaders.list.findOrAdd(
      shaders.mutex, [&](const KernelShader& shader) { return shader.key() == key; },
      [&] { return KernelShader(device_, this->kernel(kernel).name, key, translate(kernel, key)); });
}

}  // namespace scoria::core
