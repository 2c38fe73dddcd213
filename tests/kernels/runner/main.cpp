// kernel-runner [--producers] CASE.cl...: runs kernel cases on the first OpenCL platform, from source with
// and without optimisation, or as SPIR-V from other compilers.

#include <cstdio>
#include <cstdlib>
#include <functional>

#include "tests/kernels/runner/case_file.hpp"
#include "tests/kernels/runner/images.hpp"
#include "tests/kernels/runner/producers.hpp"
#include "tests/support/images.hpp"
#include "tests/support/process.hpp"

namespace scoria::test {
namespace {

/// Describes the outputs that are wrong; empty when none is.
std::string runTest(const Session& session, cl_program program, const CaseTest& test) {
  constexpr uint8_t unwritten = 0xa5;
  const Kernel kernel = create(clCreateKernel, program, test.kernelName.c_str());
  std::map<cl_uint, Buffer> buffers;
  std::vector<Sampler> samplers;
  const auto memoryFor = [&](const CaseArgument& argument, const std::vector<uint8_t>& bytes) {
    return argument.kind == CaseArgument::Kind::Image
               ? makeImage(session, argument.format, argument.shape, bytes.data())
               : session.buffer(bytes);
  };
  for (const auto& [index, input] : test.inputs) {
    if (input.kind == CaseArgument::Kind::Buffer || input.kind == CaseArgument::Kind::Image) {
      buffers[index] = memoryFor(input, input.bytes);
    } else if (input.kind == CaseArgument::Kind::Sampler) {
      samplers.emplace_back(create(clCreateSamplerWithProperties, session.context, input.sampler.data()));
      setArgument(kernel, index, samplers.back().get());
    } else {
      const void* value = input.kind == CaseArgument::Kind::Null ? nullptr : input.bytes.data();
      check(clSetKernelArg(kernel, index, input.bytes.size(), value), "clSetKernelArg");
    }
  }
  for (const auto& [index, output] : test.outputs) {
    if (!buffers.contains(index))
      buffers[index] = memoryFor(output, std::vector(output.bytes.size(), unwritten));
  }
  for (const auto& [index, buffer] : buffers) setArgument(kernel, index, buffer);
  session.enqueue(kernel, test.range);

  std::string report;
  for (const auto& [index, output] : test.outputs) {
    const std::vector<uint8_t> actual = output.kind == CaseArgument::Kind::Image
                                            ? readImage(session, buffers[index], output.shape)
                                            : session.read<uint8_t>(buffers[index]);
    const std::string wrong = actual.size() < output.bytes.size()
                                  ? " arg_out is longer than arg_in"
                                  : compare(output.type, actual, output.bytes, output.tolerance);
    if (!wrong.empty()) report += "\n  " + test.name + ", argument " + std::to_string(index) + ":" + wrong;
  }
  return report;
}

/// Describes what went wrong; empty when nothing did.
std::string runCase(const Session& session, const CaseFile& file, const std::function<Program()>& build) try {
  const Program program = build();
  if (file.expectBuildFailure) return "the build should have failed";
  std::string report;
  for (const CaseTest& test : file.tests) report += runTest(session, program, test);
  return report;
} catch (const BuildError& error) {
  const std::string log = error.what();
  if (!file.expectBuildFailure) return "the build failed:\n" + log;
  for (const std::string& text : file.expectedInLog) {
    if (log.find(text) == std::string::npos) return "the build log lacks '" + text + "':\n" + log;
  }
  return "";
} catch (const std::exception& error) {
  return error.what();
}

bool runFile(const Session& session, const std::string& path, bool fromProducers) {
  const CaseFile file = parseCaseFile(readFile(path));
  const std::string name = path.substr(path.rfind('/') + 1);
  for (const std::string& extension : file.requiredExtensions) {
    if (session.hasExtension(extension)) continue;
    std::printf("SKIP: %s needs %s\n", name.c_str(), extension.c_str());
    return true;
  }

  bool passed = true;
  const auto run = [&](const std::string& variant, const std::function<Program()>& build) {
    const std::string report = runCase(session, file, build);
    std::printf("%s %s [%s] %s\n", report.empty() ? "pass" : "FAIL", name.c_str(), variant.c_str(),
                report.c_str());
    std::fflush(stdout);
    passed &= report.empty();
  };
  if (!fromProducers) {
    run("default", [&] { return session.build(file.source, file.buildOptions); });
    run("-cl-opt-disable",
        [&] { return session.build(file.source, file.buildOptions + " -cl-opt-disable"); });
    return passed;
  }
  for (const Producer& producer : producers()) {
    if (const auto fault = knownFault(producer, path)) {
      std::printf("left out %s [%s] %s\n", name.c_str(), producer.name.c_str(), fault->c_str());
    } else {
      run(producer.name,
          [&] { return session.buildIl(produce(producer, path, file.buildOptions), file.buildOptions); });
    }
  }
  return passed;
}

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) try {
  const bool fromProducers = argc > 1 && std::string_view(argv[1]) == "--producers";
  const std::vector<std::string> paths(argv + 1 + fromProducers, argv + argc);
  if (paths.empty()) throw std::runtime_error("usage: kernel-runner [--producers] CASE.cl...");
  setenv("SCORIA_LOG", "error", 0);  // A failed call then explains itself.
  const scoria::test::Session session;
  bool passed = true;
  for (const std::string& path : paths) passed &= scoria::test::runFile(session, path, fromProducers);
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kernel-runner: %s\n", error.what());
  return 2;
}
