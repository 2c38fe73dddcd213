#include "layer/core/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory_resource>
#include <optional>

#include "layer/base/log.hpp"
#include "layer/core/fault_buffer.hpp"
#include "layer/core/image_arguments.hpp"
#include "layer/core/pointer_arguments.hpp"
#include "layer/core/printf_buffer.hpp"
#include "layer/core/regroup.hpp"
#include "layer/vulkan/buffer.hpp"
#include "layer/vulkan/physical_device.hpp"

namespace scoria::core {
namespace {

using translator::ArgumentKind;
using translator::ParameterKind;
using Classes = std::span<const translator::ArgumentClass>;

/// Even the smallest groups need this many only for 2^36 work-items.
constexpr double mostDispatches = 1 << 20;
/// For each work-item. Vulkan states no limit, and a driver that is given far more never returns.
constexpr uint64_t mostPrivateBytes = 1 << 20;

void checkArguments(const Kernel& kernel, const Kernel::Instance& instance) {
  for (const Kernel::Binding& binding : kernel.bindings()) {
    if (binding.isSet && !((binding.buffer || binding.image) && binding.lifetime.expired())) continue;
    fail(CL_INVALID_KERNEL_ARGS,
         "argument " + std::to_string(&binding - kernel.bindings().data()) + " of " + kernel.info().name +
             (binding.isSet ? " is a memory object that has been released" : " is not set"));
  }
  const uint64_t needed = kernel.localMemorySize(instance);
  const uint64_t available = instance.executable->device().localMemorySize();
  if (needed > available) {
    fail(CL_OUT_OF_RESOURCES, kernel.info().name + " needs " + std::to_string(needed) +
                                  " bytes of local memory, and the device has " + std::to_string(available));
  }
  if (const uint64_t own = instance.info().privateMemorySize; own > mostPrivateBytes) {
    fail(CL_OUT_OF_RESOURCES, kernel.info().name + " needs " + std::to_string(own) +
                                  " bytes of private memory, and the limit is " +
                                  std::to_string(mostPrivateBytes));
  }
}

/// What the kernel does with memory and groups is the same under every key, so any shader tells it.
const KernelShader& likeliestShader(const Kernel::Instance& instance, Classes classes) {
  return instance.executable->shader(instance.index, {.arguments = classes});
}

/// Whether an argument that the kernel may write shares memory with another.
bool buffersOverlap(const Kernel& kernel, const translator::Reflection& reflection) {
  const std::span<const Kernel::Binding> bindings = kernel.bindings();
  if (std::ranges::any_of(bindings, isStray)) return true;
  for (size_t index = 0; index < bindings.size(); ++index) {
    const Buffer* written = bindings[index].buffer;
    if (!written || !(reflection.argumentAccess[index].writes || reflection.untrackedAccess.writes)) continue;
    for (const Kernel::Binding& other : bindings) {
      if (other.buffer && &other != &bindings[index] && other.buffer->overlaps(*written)) return true;
    }
  }
  return false;
}

void checkGroupSize(const Extent& group, const Kernel::Instance& instance) {
  const RangeLimits& limits = instance.executable->device().rangeLimits();
  const auto& required = instance.info().requiredGroupSize;
  require(!required || std::ranges::equal(group, *required), CL_INVALID_WORK_GROUP_SIZE,
          "the group size is not the kernel's reqd_work_group_size");
  uint64_t items = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    require(group[axis] <= limits.groupSize[axis], CL_INVALID_WORK_ITEM_SIZE,
            "the group size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES");
    items *= group[axis];
  }
  require(items != 0 && items <= limits.groupItems, CL_INVALID_WORK_GROUP_SIZE,
          "the group is empty, or has more work-items than CL_KERNEL_WORK_GROUP_SIZE");
}

GroupFreedom freedomOf(const Kernel::Instance& instance) {
  return instance.executable->uniformGroups() ? GroupFreedom::Uniform : GroupFreedom::NonUniform;
}

/// The group size is the one given, or else the one that the kernel requires, or else a good one.
void settleGroupSize(Range& range, const size_t* given, const Kernel::Instance& instance, Classes classes) {
  const auto& required = instance.info().requiredGroupSize;
  if (given || required) {
    Extent group = {1, 1, 1};
    if (given) {
      std::copy_n(given, range.dimensions, group.begin());
    } else {
      std::ranges::copy(*required, group.begin());
    }
    checkGroupSize(group, instance);
    std::ranges::copy(group, range.group.begin());
    require(!instance.executable->uniformGroups() || range.isUniform(), CL_INVALID_WORK_GROUP_SIZE,
            "the group size does not divide the global size; -cl-std=CL3.0 allows that");
  } else {
    const bool observed = likeliestShader(instance, classes).reflection().usesGroups;
    chooseGroupSize(range, observed ? freedomOf(instance) : GroupFreedom::Unobserved,
                    instance.executable->device().rangeLimits());
  }
}

/// ShaderKey::groupsInTurn for a range that one dispatch covers. It may clip the range, to make the groups
/// share out evenly.
uint8_t settleTurns(Range& range, const translator::Reflection& behaviour, const Device& device) {
  constexpr uint8_t turns = 4;
  // Fewer would leave a large GPU half empty at the end, or not repay a CPU for compiling the longer shader.
  const uint64_t leastItems = device.physical().isCpu() ? 250'000 : 6'000'000;
  if (!behaviour.isBrief || range.size[0] * range.size[1] * range.size[2] < leastItems) return 1;
  const uint64_t groups = range.groupCount(0);
  if (groups % turns == 0) return turns;
  if (behaviour.usesGroups || groups < uint64_t{4} * turns) return groups % 2 == 0 ? 2 : 1;
  range.clipped = true;
  return turns;
}

/// ShaderKey::mergedRows for a range that one dispatch covers. Sub-groups stay full, and the device keeps
/// enough of them at work to hide its latencies.
uint8_t rowsToMerge(const Range& range, const translator::Reflection& behaviour, const Kernel& kernel,
                    const Kernel::Instance& instance) {
  if (behaviour.mergeableRows == 1 || range.group[2] != 1) return 1;
  const vulkan::PhysicalDevice& device = instance.executable->device().physical();
  // A device need not say how many compute units it has.
  const uint64_t leastInvocations = uint64_t{128} * std::max(device.computeUnits, 64U);
  constexpr uint64_t mostLocalBytesEach = 256;
  const auto suits = [&](uint32_t rows) {
    const uint32_t invocations = range.group[0] * range.group[1] / rows;
    return range.group[1] % rows == 0 && invocations % device.target.subgroupSize == 0 &&
           kernel.localMemorySize(instance) <= invocations * mostLocalBytesEach &&
           range.size[0] * range.size[1] * range.size[2] / rows >= leastInvocations;
  };
  uint8_t rows = behaviour.mergeableRows;
  while (rows > 1 && !suits(rows)) rows /= 2;
  return rows;
}

using Constants = std::pmr::vector<uint32_t>;

/// A shader's specialisation constants, in the order that translator/reflection.hpp gives.
void listConstants(const Kernel& kernel, const GroupSize& group, std::span<const uint32_t> fixedArguments,
                   Constants& constants) {
  constants.reserve(group.size() + kernel.bindings().size());
  for (const uint32_t size : group) constants.push_back(size);
  for (const Kernel::Binding& binding : kernel.bindings()) {
    // A Vulkan array cannot be empty.
    if (binding.kind == ArgumentKind::LocalBuffer) constants.push_back(std::max<size_t>(binding.size, 1));
  }
  for (const uint32_t index : fixedArguments) {
    std::memcpy(&constants.emplace_back(), kernel.valueOf(kernel.bindings()[index]), sizeof(uint32_t));
  }
}

/// The shader for a launch in one dispatch: `general`, or one with this launch's divisors and loop bounds
/// built in, once they have recurred and its pipeline is ready.
KernelShader& specialize(const Kernel& kernel, const Kernel::Instance& instance, const Range& range,
                         KernelShader& general) {
  // A smaller launch gains less than this costs; a longer shader would take so long that it delayed the exit.
  constexpr uint64_t leastItems = 1 << 15;
  constexpr size_t mostWords = 30'000;
  const std::vector<uint32_t>& fixable = general.reflection().fixableArguments;
  if (fixable.empty() || range.size[0] * range.size[1] * range.size[2] < leastItems ||
      general.wordCount() > mostWords)
    return general;

  std::array<std::byte, 256> stack;
  std::pmr::monotonic_buffer_resource arena(stack.data(), stack.size());
  Constants constants(&arena);
  listConstants(kernel, range.group, fixable, constants);
  translator::ShaderKey key = general.key();
  key.fixedArguments = true;
  const Specializer::Step step = general.specializer().observe(constants);
  if (step == Specializer::Step::Build) {
    Specializer::buildInBackground(
        [instance, key, &general, values = std::vector(constants.begin(), constants.end())] {
          instance.executable->shader(instance.index, key).pipeline(values).compile();
          general.specializer().markBuilt(values);
          log(LogLevel::Debug, "specialised " + instance.info().name + " for its arguments");
        });
  }
  return step == Specializer::Step::UseSpecial ? instance.executable->shader(instance.index, key) : general;
}

Dispatch wholeRange(const Range& range, uint32_t groupsInTurn) {
  Dispatch dispatch{.group = range.group};
  for (size_t axis = 0; axis < 3; ++axis) dispatch.groupCount[axis] = range.groupCount(axis);
  dispatch.groupCount[0] = (dispatch.groupCount[0] - 1) / groupsInTurn + 1;
  return dispatch;
}

/// Turns a kernel and a range into a Launch. All that the Launch borrows is in here, on the stack.
class LaunchBuilder {
 public:
  LaunchBuilder(const Kernel& kernel, const Kernel::Instance& instance, const Range& range,
                KernelShader& shader)
      : kernel_(kernel),
        executable_(*instance.executable),
        range_(range),
        shader_(shader),
        reflection_(shader.reflection()) {
    if (!reflection_.printfCalls.empty()) printf_.emplace(instance.executable, shader);
    if (!reflection_.checkedObjects.empty()) faults_.emplace(kernel, instance, reflection_);
    std::span<const uint32_t> fixed;
    if (shader.key().fixedArguments) fixed = reflection_.fixableArguments;
    dispatches_.reserve(1);
    listConstants(kernel, range.group, fixed, constants_);
    listArguments();
    listOwnBuffers();
    listDescriptors();
  }

  void add(const Dispatch& dispatch) {
    std::ranges::copy(dispatch.group, constants_.begin());
    const std::span<std::byte> push = allocate(reflection_.pushConstantSize);
    const std::span<std::byte> spill = allocate(reflection_.spillSize);
    vulkan::Dispatch& added =
        dispatches_.emplace_back(vulkan::Dispatch{.pipeline = &shader_.pipeline(constants_),
                                                  .groups = dispatch.groupCount,
                                                  .push = push,
                                                  .spill = spill,
                                                  .descriptors = descriptors_});
    for (const translator::Parameter& parameter : reflection_.parameters) {
      if (parameter.kind == ParameterKind::Spill) added.spillAddressOffset = parameter.offset;
      write(parameter, dispatch, (parameter.spilled ? spill : push).data() + parameter.offset);
    }
  }

  Launch launch() const {
    Launch launch{.dispatches = dispatches_,
                  .memory = memory_,
                  .buffers = buffers_,
                  .untracked = untrackedAccess(kernel_, reflection_),
                  .compilesAside = executable_.kernels().size() > 1};
    if (printf_) launch.onComplete = *printf_;
    if (faults_) {
      launch.onComplete = [print = std::move(launch.onComplete), report = *faults_] {
        if (print) print();
        report();
      };
    }
    return launch;
  }

 private:
  void listArguments() {
    const std::span<const Kernel::Binding> bindings = kernel_.bindings();
    memory_.reserve(bindings.size());
    const vulkan::Access untracked = reflection_.untrackedAccess;
    for (size_t index = 0; index < bindings.size(); ++index) {
      // A pointer that cannot be traced may still be to an argument, whose content must then be on the
      // device.
      const vulkan::Access traced = reflection_.argumentAccess[index];
      const vulkan::Access access = traced | untracked;
      if (bindings[index].buffer && access.any()) memory_.push_back({bindings[index].buffer, access});
      if (bindings[index].image && traced.any()) memory_.push_back({bindings[index].image, traced});
    }
    if (!untracked.any()) return;
    for (const std::vector<Kernel::Binding>& list : kernel_.reached()) {
      for (const Kernel::Binding& reached : list) {
        if (reached.buffer) memory_.push_back({reached.buffer, untracked});
      }
    }
  }

  void listOwnBuffers() {
    vulkan::Access data = reflection_.programDataAccess;
    // A pointer that cannot be traced may be to a variable, which must then outlast the program.
    if (executable_.data().size != 0) data |= reflection_.untrackedAccess;
    if (data.any()) buffers_.push_back({executable_.variables().buffer.get(), data});
    if (shader_.tables()) buffers_.push_back({shader_.tables(), vulkan::reading});
    if (printf_) buffers_.push_back({&printf_->buffer(), {.reads = true, .writes = true}});
    if (faults_) buffers_.push_back({&faults_->buffer(), {.reads = true, .writes = true}});
  }

  void listDescriptors() {
    Device& device = executable_.device();
    descriptors_.reserve(reflection_.descriptors.size());
    for (const translator::Descriptor& descriptor : reflection_.descriptors) {
      descriptors_.push_back(
          descriptor.kind == translator::Descriptor::Kind::Sampler
              ? samplerFor(device, descriptor.sampler)
              : viewFor(device, *kernel_.bindings()[descriptor.argument].image, descriptor));
    }
  }

  std::span<std::byte> allocate(size_t size) {
    if (size == 0) return {};
    return {static_cast<std::byte*>(std::memset(arena_.allocate(size), 0, size)), size};
  }

  void write(const translator::Parameter& parameter, const Dispatch& dispatch, std::byte* destination) const {
    if (parameter.kind == ParameterKind::Argument) {
      const Kernel::Binding& binding = kernel_.bindings()[parameter.index];
      if (binding.kind == ArgumentKind::Value) {
        std::copy_n(kernel_.valueOf(binding), std::min<size_t>(parameter.size, binding.size), destination);
        return;
      }
    }
    const uint64_t number = numberFor(parameter, dispatch);
    if (parameter.size == sizeof number) {
      std::memcpy(destination, &number, sizeof number);
    } else {
      std::memcpy(destination, &number, sizeof(uint32_t));
    }
  }

  uint64_t numberFor(const translator::Parameter& parameter, const Dispatch& dispatch) const {
    const size_t index = parameter.index;
    switch (parameter.kind) {
      case ParameterKind::Argument: {
        const Kernel::Binding& binding = kernel_.bindings()[index];
        return binding.buffer && binding.pointer == 0 ? binding.buffer->address(executable_.device())
                                                      : binding.pointer;
      }
      case ParameterKind::WorkDimensions: return range_.dimensions;
      case ParameterKind::GlobalOffset: return range_.offset[index];
      case ParameterKind::GlobalSize: return range_.size[index];
      case ParameterKind::GroupCount: return range_.groupCount(index);
      case ParameterKind::EnqueuedGroupSize: return range_.group[index];
      case ParameterKind::FirstGlobalId:
        return range_.offset[index] + dispatch.firstGroup[index] * range_.group[index];
      case ParameterKind::FirstGroupId: return dispatch.firstGroup[index];
      case ParameterKind::ProgramData: return executable_.variables().address;
      case ParameterKind::Tables: return shader_.tables() ? shader_.tables()->address() : 0;
      case ParameterKind::PrintfBuffer: return printf_ ? printf_->buffer().address() : 0;
      case ParameterKind::Spill: return 0;
      case ParameterKind::FaultBuffer: return faults_->buffer().address();
      case ParameterKind::BufferSize: return extentOf(kernel_.bindings()[index], executable_.device()).size;
      case ParameterKind::BufferOffset:
        return extentOf(kernel_.bindings()[index], executable_.device()).offset;
      case ParameterKind::SamplerLeastLevel:
        return std::bit_cast<uint32_t>(kernel_.bindings()[index].sampler.leastLevel);
      case ParameterKind::SamplerGreatestLevel:
        return std::bit_cast<uint32_t>(kernel_.bindings()[index].sampler.greatestLevel);
      case ParameterKind::ImageAddress:
      case ParameterKind::ImageRowPitch:
      case ParameterKind::ImageSlicePitch:
        return rowsParameter(*kernel_.bindings()[index].image, parameter.kind);
      default: return imageParameter(*kernel_.bindings()[index].image, parameter.kind);
    }
  }

  const Kernel& kernel_;
  Executable& executable_;
  const Range& range_;
  KernelShader& shader_;
  const translator::Reflection& reflection_;
  std::optional<PrintfBuffer> printf_;
  std::optional<FaultBuffer> faults_;

  std::array<std::byte, 4096> stack_;
  std::pmr::monotonic_buffer_resource arena_{stack_.data(), stack_.size(), std::pmr::new_delete_resource()};
  Constants constants_{&arena_};
  std::pmr::vector<vulkan::Dispatch> dispatches_{&arena_};
  std::pmr::vector<vulkan::Descriptor> descriptors_{&arena_};
  std::pmr::vector<MemoryUse> memory_{&arena_};
  std::pmr::vector<BufferUse> buffers_{&arena_};
};

/// Runs the program's constructors, on a queue of their own, since the application's may be held up.
void initializeVariables(const Kernel& kernel, const Kernel::Instance& instance) {
  if (instance.index == instance.executable->kernels().size()) return;
  instance.executable->initializeOnce([&](size_t initializer) {
    const Ref<Queue> queue =
        make<Queue>(kernel.context(), instance.executable->device(), 0, std::vector<cl_queue_properties>());
    launchKernel(*queue, {.type = CL_COMMAND_TASK, .blocking = true},
                 *make<Kernel>(kernel.program(), Kernel::Instance{instance.executable, initializer}), {},
                 nullptr);
  });
}

}  // namespace

void suggestGroupSize(Range& range, const Kernel::Instance& instance) {
  settleGroupSize(range, nullptr, instance, {});
  if (range.clipped) chooseGroupSize(range, freedomOf(instance), instance.executable->device().rangeLimits());
}

void launchKernel(Queue& queue, Request request, const Kernel& kernel, Range range, const size_t* groupSize) {
  if (!kernel.pointersHoldOn(queue.device())) [[unlikely]]
    return launchKernel(queue, request, *kernel.withPointersOn(queue.device()), range, groupSize);
  const Kernel::Instance& instance = kernel.instanceOn(queue.device());
  initializeVariables(kernel, instance);
  checkArguments(kernel, instance);
  request.kernel = instance.info().name;
  if (range.isEmpty()) return queue.launch(request, {});
  settleGroupSize(range, groupSize, instance, kernel.classes());

  const RangeLimits& limits = queue.device().rangeLimits();
  const KernelShader& likeliest = likeliestShader(instance, kernel.classes());
  const translator::Reflection& behaviour = likeliest.reflection();
  regroupIfLong(range, likeliest.wordCount(), behaviour.usesGroups || instance.info().requiredGroupSize);
  const bool simple = isSimple(range, limits);
  const uint8_t groupsInTurn = simple ? settleTurns(range, behaviour, queue.device()) : 1;
  const uint8_t mergedRows = simple ? rowsToMerge(range, behaviour, kernel, instance) : 1;
  const translator::ShaderKey key{.generalRange = !simple,
                                  .overlappingBuffers = buffersOverlap(kernel, behaviour),
                                  .unalignedBuffers = std::ranges::any_of(kernel.bindings(), isUnaligned),
                                  .clipRange = range.clipped,
                                  .groupsInTurn = groupsInTurn,
                                  .mergedRows = mergedRows,
                                  .arguments = kernel.classes()};
  KernelShader& general = instance.executable->shader(instance.index, key);
  if (mergedRows > 1) {
    const uint8_t rows = std::min(mergedRows, general.reflection().mergeableRows);
    range.size[1] /= rows;
    range.group[1] /= rows;
  }
  LaunchBuilder builder(kernel, instance, range,
                        key.generalRange ? general : specialize(kernel, instance, range, general));
  if (!key.generalRange) {
    builder.add(wholeRange(range, general.reflection().isBrief ? groupsInTurn : 1));
  } else {
    DispatchCutter cutter(range, limits);
    require(cutter.estimate() <= mostDispatches, CL_OUT_OF_RESOURCES,
            "the range is too large: the device would need over a million dispatches for it");
    for (Dispatch dispatch; cutter.next(dispatch);) builder.add(dispatch);
  }
  queue.launch(request, builder.launch());
}

}  // namespace scoria::core
