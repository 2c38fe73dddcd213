#include "layer/core/program.hpp"

#include "layer/api/info.hpp"
#include "layer/api/lists.hpp"

using namespace scoria;
using namespace scoria::api;
using core::Context;
using core::Program;
using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

namespace {

/// The callback of a build, compilation or link.
struct Notification {
  BuildCallback callback;
  void* userData;

  void check() const {
    require(callback || !userData, CL_INVALID_VALUE, "user_data is given without a callback");
  }

  /// Whether the work was done, well or not, as opposed to the call being refused.
  static bool wasAttempted(cl_int code) {
    return code == CL_SUCCESS || code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
           code == CL_LINK_PROGRAM_FAILURE;
  }

  /// Comes last in a call, since the callback may release the program.
  cl_int send(cl_program program, cl_int code) const {
    if (callback && wasAttempted(code)) callback(program, userData);
    return code;
  }
};

Program& checkedInput(cl_program handle, const Context& context) {
  Program& program = checked<Program>(handle);
  require(&program.context() == &context, CL_INVALID_CONTEXT, "an input program belongs to another context");
  return program;
}

std::vector<uint8_t> binaryFor(const Program& program, const core::Device& device) {
  const Program::Binary binary = program.buildFor(device).binary;
  return binary ? encodeBinary(*binary) : std::vector<uint8_t>();
}

void answerBinarySizes(const Program& program, const InfoReply& reply) {
  std::vector<size_t> sizes;
  for (const core::Device* device : program.devices()) sizes.push_back(binaryFor(program, *device).size());
  reply.array(sizes);
}

void answerBinaries(const Program& program, const InfoReply& reply) {
  auto** destinations = static_cast<uint8_t**>(reply.reserve(program.devices().size() * sizeof(uint8_t*)));
  for (size_t index = 0; destinations && index < program.devices().size(); ++index) {
    if (destinations[index])
      std::ranges::copy(binaryFor(program, *program.devices()[index]), destinations[index]);
  }
}

std::string kernelNames(const Program& program) {
  const auto executable = program.executables().front();
  std::string names;
  for (const auto& kernel : executable->kernels()) names.append(names.empty() ? "" : ";").append(kernel.name);
  return names;
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* codeOut) {
  return guarded(codeOut, [&] {
    Context& context = checked<Context>(handle);
    require(count != 0 && strings, CL_INVALID_VALUE, "there are no strings");
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
      require(strings[index] != nullptr, CL_INVALID_VALUE, "one of the strings is null");
      source.append(strings[index], lengths && lengths[index] ? lengths[index] : std::strlen(strings[index]));
    }
    std::erase(source, '\0');
    return core::make<Program>(context, std::move(source));
  });
}

cl_program clCreateProgramWithIL(cl_context handle, const void* il, size_t length, cl_int* codeOut) {
  return guarded(codeOut, [&] {
    Context& context = checked<Context>(handle);
    require(il && length != 0, CL_INVALID_VALUE, "there is no module");
    require(length % sizeof(uint32_t) == 0, CL_INVALID_VALUE,
            "not SPIR-V: the length is not a multiple of 4");
    std::vector<uint32_t> words(length / sizeof(uint32_t));
    std::memcpy(words.data(), il, length);
    return core::make<Program>(context, std::move(words));
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint deviceCount, const cl_device_id* deviceList,
                                     const size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* codeOut) {
  return guarded(codeOut, [&] {
    Context& context = checked<Context>(handle);
    require(deviceList && deviceCount != 0, CL_INVALID_VALUE, "there are no devices");
    std::vector<core::Device*> devices;
    for (cl_device_id device : std::span(deviceList, deviceCount)) {
      devices.push_back(&checkedAmong(device, context.devices()));
    }
    require(lengths && binaries, CL_INVALID_VALUE, "lengths or binaries is null");
    std::vector<Program::Binary> loaded;
    std::optional<Error> failure;
    for (cl_uint index = 0; index < deviceCount; ++index) {
      cl_int status = CL_SUCCESS;
      try {
        require(lengths[index] != 0 && binaries[index], CL_INVALID_VALUE,
                "one of the binaries is null or empty");
        loaded.push_back(
            std::make_shared<core::ProgramBinary>(core::decodeBinary({binaries[index], lengths[index]})));
      } catch (const Error& error) {
        status = error.code();
        if (!failure) failure = error;
      }
      if (statuses) statuses[index] = status;
    }
    if (failure) throw *failure;
    return core::make<Program>(context, devices, loaded);
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint deviceCount,
                                             const cl_device_id* devices, const char*, cl_int* codeOut) {
  return guarded(codeOut, [&]() -> cl_program {
    checkedDevices(deviceCount, devices, checked<Context>(handle).devices());
    fail(CL_INVALID_VALUE, "the device has no built-in kernels");
  });
}

cl_int clRetainProgram(cl_program handle) {
  return guarded([&] { checked<Program>(handle).retain(); });
}

cl_int clReleaseProgram(cl_program handle) {
  return guarded([&] { checked<Program>(handle).release(); });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size, const void* value) {
  return guarded([&] {
    checked<Program>(handle).specialize(id, {static_cast<const std::byte*>(value), value ? size : 0});
  });
}

cl_int clBuildProgram(cl_program handle, cl_uint deviceCount, const cl_device_id* devices,
                      const char* options, BuildCallback callback, void* userData) {
  const Notification notification{callback, userData};
  const cl_int code = guarded([&] {
    Program& program = checked<Program>(handle);
    notification.check();
    program.build(checkedDevices(deviceCount, devices, program.devices()), options ? options : "");
  });
  return notification.send(handle, code);
}

cl_int clCompileProgram(cl_program handle, cl_uint deviceCount, const cl_device_id* devices,
                        const char* options, cl_uint headerCount, const cl_program* headerPrograms,
                        const char** headerNames, BuildCallback callback, void* userData) {
  const Notification notification{callback, userData};
  const cl_int code = guarded([&] {
    Program& program = checked<Program>(handle);
    notification.check();
    require((headerCount == 0) == !headerPrograms && (headerCount == 0) == !headerNames, CL_INVALID_VALUE,
            "num_input_headers and the lists of headers disagree");
    std::vector<frontend::Header> headers;
    for (cl_uint index = 0; index < headerCount; ++index) {
      require(headerNames[index] != nullptr, CL_INVALID_VALUE, "the name of a header is null");
      headers.push_back(
          {headerNames[index], checkedInput(headerPrograms[index], program.context()).source()});
    }
    program.compile(checkedDevices(deviceCount, devices, program.devices()), options ? options : "", headers);
  });
  return notification.send(handle, code);
}

cl_program clLinkProgram(cl_context handle, cl_uint deviceCount, const cl_device_id* deviceList,
                         const char* options, cl_uint inputCount, const cl_program* inputList,
                         BuildCallback callback, void* userData, cl_int* codeOut) {
  const Notification notification{callback, userData};
  core::Ref<Program> program;
  const cl_int code = guarded([&] {
    Context& context = checked<Context>(handle);
    notification.check();
    const std::vector<core::Device*> devices = checkedDevices(deviceCount, deviceList, context.devices());
    require(inputCount != 0 && inputList, CL_INVALID_VALUE, "there are no input programs");
    std::vector<Program*> inputs;
    for (cl_program input : std::span(inputList, inputCount)) inputs.push_back(&checkedInput(input, context));
    program = core::make<Program>(context, devices);
    program->link(inputs, options ? options : "");
  });
  if (codeOut) *codeOut = code;
  // A link that fails gives a program too, for its log.
  cl_program result = Notification::wasAttempted(code) ? program.share() : nullptr;
  notification.send(result, code);
  return result;
}

cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t size, void* value, size_t* sizeOut) {
  return guarded([&] {
    const Program& program = checked<Program>(handle);
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_PROGRAM_REFERENCE_COUNT: return reply.value<cl_uint>(program.referenceCount());
      case CL_PROGRAM_CONTEXT: return reply.value<cl_context>(program.context().handle());
      case CL_PROGRAM_NUM_DEVICES: return reply.value<cl_uint>(program.devices().size());
      case CL_PROGRAM_DEVICES: return reply.array(handlesOf(program.devices()));
      case CL_PROGRAM_SOURCE: return reply.text(program.source());
      case CL_PROGRAM_IL: return reply.array(program.il());
      case CL_PROGRAM_BINARY_SIZES: return answerBinarySizes(program, reply);
      case CL_PROGRAM_BINARIES: return answerBinaries(program, reply);
      case CL_PROGRAM_NUM_KERNELS:
        return reply.value<size_t>(program.executables().front()->kernels().size());
      case CL_PROGRAM_KERNEL_NAMES: return reply.text(kernelNames(program));
      case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
        return reply.value<cl_bool>(program.executables().front()->hasInitializer());
      case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        program.executables();
        return reply.value<cl_bool>(CL_FALSE);
      default: InfoReply::unknown();
    }
  });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info name, size_t size,
                             void* value, size_t* sizeOut) {
  return guarded([&] {
    const Program& program = checked<Program>(handle);
    const Program::Build build = program.buildFor(checkedAmong(device, program.devices()));
    const InfoReply reply(size, value, sizeOut);
    switch (name) {
      case CL_PROGRAM_BUILD_STATUS: return reply.value<cl_build_status>(build.status);
      case CL_PROGRAM_BUILD_OPTIONS: return reply.text(build.options);
      case CL_PROGRAM_BUILD_LOG: return reply.text(build.log);
      case CL_PROGRAM_BINARY_TYPE:
        return reply.value<cl_program_binary_type>(build.binary ? build.binary->type
                                                                : CL_PROGRAM_BINARY_TYPE_NONE);
      case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return reply.value<size_t>(build.executable ? build.executable->data().globalVariableSize : 0);
      default: InfoReply::unknown();
    }
  });
}
