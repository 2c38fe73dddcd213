#include "layer/core/program.hpp"

#include <algorithm>
#include <cstring>

#include "layer/base/log.hpp"
#include "layer/core/compilers.hpp"
#include "layer/core/dump.hpp"
#include "layer/core/profile.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::core {
namespace {

using frontend::BuildOptions;
using frontend::Stage;

struct StageCodes {
  cl_int badOptions;
  cl_int failure;
};

StageCodes codesOf(Stage stage) {
  if (stage == Stage::Build) return {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE};
  if (stage == Stage::Compile) return {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE};
  return {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE};
}

uint32_t flagIf(bool condition, ProgramBinary::Flag flag) { return condition ? uint32_t{flag} : 0; }

/// Those that a link may add.
uint32_t mathFlags(const BuildOptions& options) {
  return flagIf(options.translator.relaxedMath, ProgramBinary::RelaxedMath) |
         flagIf(options.translator.denormalsAreZero, ProgramBinary::DenormalsAreZero);
}

uint32_t moduleFlags(const BuildOptions& options) {
  return mathFlags(options) | ProgramBinary::AcceptsLinkOptions |
         flagIf(!options.translator.optimize, ProgramBinary::Unoptimized) |
         flagIf(options.translator.correctlyRoundedDivideSqrt, ProgramBinary::CorrectlyRoundedDivideSqrt) |
         flagIf(options.argumentInfo, ProgramBinary::ArgumentInfo) |
         flagIf(options.uniformGroups, ProgramBinary::UniformGroups);
}

/// Linking only gathers modules: names are resolved when an Executable is made of them.
Program::Binary gather(std::span<const Program::Binary> inputs, const BuildOptions& options) {
  auto result = std::make_shared<ProgramBinary>();
  result->type = options.createLibrary ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  for (const Program::Binary& input : inputs) {
    result->modules.insert(result->modules.end(), input->modules.begin(), input->modules.end());
  }
  for (ProgramBinary::Module& module : result->modules) {
    if (module.flags & ProgramBinary::AcceptsLinkOptions) module.flags |= mathFlags(options);
    module.flags |= flagIf(options.argumentInfo, ProgramBinary::ArgumentInfo);
    if (options.createLibrary && !options.enableLinkOptions)
      module.flags &= ~ProgramBinary::AcceptsLinkOptions;
  }
  return result;
}

const std::string& addToLog(Program::Build& build, const std::exception& error) {
  return build.log.append("error: ").append(error.what()).append("\n");
}

/// What a link takes from each input for a device; nothing if none of them has anything for it.
std::vector<Program::Binary> linkableBinaries(std::span<Program* const> inputs, const Device& device) {
  std::vector<Program::Binary> binaries;
  for (const Program* input : inputs) {
    const Program::Build build = input->buildFor(device);
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "an input is still being compiled");
    if (build.binary && build.binary->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
      binaries.push_back(build.binary);
  }
  require(binaries.empty() || binaries.size() == inputs.size(), CL_INVALID_OPERATION,
          "only some of the inputs hold a compiled object or a library for a device");
  return binaries;
}

}  // namespace

Program::Program(Context& context, Devices devices, Origin origin)
    : context_(context), origin_(origin), devices_(devices.begin(), devices.end()), builds_(devices.size()) {}

Program::Program(Context& context, std::string source) : Program(context, context.devices(), Origin::Source) {
  source_ = std::move(source);
}

Program::Program(Context& context, std::vector<uint32_t> il)
    : Program(context, context.devices(), Origin::Il) {
  il_ = std::move(il);
  try {
    declaredConstants_ = translator::findSpecializations(il_);
  } catch (const translator::Error& error) {
    fail(CL_INVALID_VALUE, error.what());
  }
}

Program::Program(Context& context, Devices devices, std::span<const Binary> binaries)
    : Program(context, devices, Origin::Binary) {
  for (size_t index = 0; index < builds_.size(); ++index) builds_[index].binary = binaries[index];
}

size_t Program::indexOf(const Device& device) const {
  return std::ranges::find(devices_, &device) - devices_.begin();
}

Program::Build Program::buildFor(const Device& device) const {
  const std::lock_guard lock(mutex_);
  const size_t index = indexOf(device);
  return index < builds_.size() ? builds_[index] : Build{};
}

std::vector<std::shared_ptr<Executable>> Program::executables() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Executable>> executables;
  for (const Build& build : builds_) {
    if (build.executable) executables.push_back(build.executable);
  }
  require(!executables.empty(), CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built successfully");
  return executables;
}

void Program::buildLoadedExecutables() {
  if (origin_ != Origin::Binary) return;
  const std::lock_guard lock(mutex_);
  for (size_t index = 0; index < builds_.size(); ++index) {
    Build& build = builds_[index];
    if (build.status != CL_BUILD_NONE || build.binary->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) continue;
    try {
      build.executable = std::make_shared<Executable>(*devices_[index], build.binary);
      build.status = CL_BUILD_SUCCESS;
    } catch (const translator::Error& error) {
      build.status = CL_BUILD_ERROR;
      addToLog(build, error);
    }
  }
}

void Program::specialize(uint32_t id, std::span<const std::byte> value) {
  require(origin_ == Origin::Il, CL_INVALID_PROGRAM, "only a program made from SPIR-V has such constants");
  const auto declared = std::ranges::find(declaredConstants_, id, &translator::Specialization::id);
  require(declared != declaredConstants_.end(), CL_INVALID_SPEC_ID,
          "the module has no constant with that id");
  ProgramBinary::Specialization specialization{.id = id, .size = declared->size};
  require(value.data() && value.size() == declared->size && value.size() <= sizeof specialization.bits,
          CL_INVALID_VALUE, "spec_value is null, or spec_size is not the size of the constant");
  std::memcpy(&specialization.bits, value.data(), value.size());
  const std::lock_guard lock(mutex_);
  std::erase_if(specializations_, [&](const auto& earlier) { return earlier.id == id; });
  specializations_.push_back(specialization);
}

void Program::build(Devices devices, const std::string& options) {
  require(origin_ != Origin::Link, CL_INVALID_OPERATION, "a program that clLinkProgram made cannot be built");
  run(Stage::Build, devices, options, [&](Device& device, const BuildOptions& parsed, Build& build) {
    if (origin_ == Origin::Binary) {
      build.binary = gather(std::array{buildFor(device).binary}, parsed);
    } else {
      makeModule(device, parsed, {}, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, build);
    }
  });
}

void Program::compile(Devices devices, const std::string& options,
                      const std::vector<frontend::Header>& headers) {
  require(origin_ == Origin::Source || origin_ == Origin::Il, CL_INVALID_OPERATION,
          "the program has no source or SPIR-V to compile");
  run(Stage::Compile, devices, options, [&](Device& device, const BuildOptions& parsed, Build& build) {
    makeModule(device, parsed, headers, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, build);
  });
}

void Program::link(std::span<Program* const> inputs, const std::string& options) {
  std::vector<Device*> devices;
  std::vector<std::vector<Binary>> binaries;
  for (Device* device : devices_) {
    if (!binaries.emplace_back(linkableBinaries(inputs, *device)).empty()) devices.push_back(device);
  }
  require(!devices.empty(), CL_INVALID_OPERATION, "no input holds a compiled object or a library");
  run(Stage::Link, devices, options, [&](Device& device, const BuildOptions& parsed, Build& build) {
    build.binary = gather(binaries[indexOf(device)], parsed);
  });
}

BuildOptions Program::parse(const std::string& options, Stage stage) const {
  // SPIR-V has no language version of its own, and allows all that the newest does.
  return frontend::parseOptions(origin_ == Origin::Il ? options + " -cl-std=CL3.0" : options, stage);
}

void Program::makeModule(Device& device, const BuildOptions& options,
                         const std::vector<frontend::Header>& headers, cl_program_binary_type type,
                         Build& build) const {
  ProgramBinary::Module module{.flags = moduleFlags(options)};
  if (origin_ == Origin::Il) {
    const std::lock_guard lock(mutex_);
    module.specializations = specializations_;
    module.spirv = il_;
  } else {
    frontend::Result result =
        compileSource({.source = source_,
                       .arguments = withProfileMacros(device.physical(), options.compilerArguments),
                       .headers = headers,
                       .target = device.vulkan().target(),
                       .separate = type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                       .checked = settings().check});
    build.log = std::move(result.log);
    if (!result.ok) return;
    module.spirv = std::move(result.spirv);
  }
  dump("program", "cl.spv", std::as_bytes(std::span(module.spirv)));
  auto binary = std::make_shared<ProgramBinary>(ProgramBinary{.type = type});
  binary->modules.push_back(std::move(module));
  build.binary = std::move(binary);
}

void Program::begin(Devices devices) {
  const std::lock_guard lock(mutex_);
  require(attachments_ == 0, CL_INVALID_OPERATION, "the program still has kernel objects");
  for (const Device* device : devices) {
    require(builds_[indexOf(*device)].status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "the program is being built by another thread");
  }
  for (const Device* device : devices) {
    Build& build = builds_[indexOf(*device)];
    build.status = CL_BUILD_IN_PROGRESS;
    build.executable.reset();
  }
}

void Program::finish(const Device& device, Build build) {
  const std::lock_guard lock(mutex_);
  Build& kept = builds_[indexOf(device)];
  if (build.status != CL_BUILD_SUCCESS) build.binary = origin_ == Origin::Binary ? kept.binary : nullptr;
  kept = std::move(build);
}

void Program::attempt(Stage stage, Device& device, const Step& step, Build& build) const {
  try {
    step(device, parse(build.options, stage), build);
    if (!build.binary) fail(codesOf(stage).failure, build.log);
    if (build.binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
      const vulkan::TraceSpan span("build", "link");
      build.executable = std::make_shared<Executable>(device, build.binary);
    }
    build.status = CL_BUILD_SUCCESS;
  } catch (const frontend::OptionError& error) {
    fail(codesOf(stage).badOptions, addToLog(build, error));
  } catch (const translator::Error& error) {
    fail(codesOf(stage).failure, addToLog(build, error));
  }
}

void Program::run(Stage stage, Devices devices, const std::string& options, const Step& step) {
  begin(devices);
  std::exception_ptr failure;
  for (Device* device : devices) {
    Build build{.status = CL_BUILD_ERROR};
    try {
      build.options = options;
      attempt(stage, *device, step, build);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
    finish(*device, std::move(build));
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace scoria::core
