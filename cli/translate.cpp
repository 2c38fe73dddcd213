#include "cli/translate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/emit.hpp"
#include "cli/input.hpp"
#include "cli/outputs.hpp"
#include "cli/reflection_json.hpp"
#include "translator/program.hpp"

namespace scoria::cli {
namespace {

constexpr std::string_view placeholder = "{kernel}";

std::string formatOf(const TranslateJob& job) {
  if (job.format) return *job.format;
  if (job.output.ends_with(".spvasm")) return "spvasm";
  if (job.output.ends_with(".glsl") || job.output.ends_with(".comp")) return "glsl";
  if (job.output.ends_with(".msl") || job.output.ends_with(".metal")) return "msl";
  return "spv";
}

std::string pathFor(std::string pattern, const std::string& kernel) {
  for (size_t at = 0; (at = pattern.find(placeholder, at)) != pattern.npos; at += kernel.size()) {
    // SPIR-V allows any name, and a module must not choose the folder that is written to.
    if (kernel.empty() || kernel.starts_with('.') || kernel.find('/') != kernel.npos) {
      throw std::runtime_error(fmt::format("the kernel name '{}' cannot be part of a file name", kernel));
    }
    pattern.replace(at, placeholder.size(), kernel);
  }
  return pattern;
}

std::vector<size_t> chooseKernels(const TranslateJob& job,
                                  const std::vector<translator::KernelInfo>& kernels) {
  if (kernels.empty()) throw std::runtime_error("it has no kernel");
  std::vector<size_t> chosen;
  std::vector<std::string_view> names;
  for (size_t i = 0; i < kernels.size(); ++i) {
    names.push_back(kernels[i].name);
    if (!job.kernel || *job.kernel == kernels[i].name) chosen.push_back(i);
  }
  if (chosen.empty()) {
    throw std::runtime_error(
        fmt::format("it has no kernel '{}', only {}", *job.kernel, fmt::join(names, ", ")));
  }
  if (chosen.size() > 1 && job.output.find(placeholder) == std::string::npos) {
    throw std::runtime_error(
        fmt::format("it has {} kernels ({}): choose one with --kernel, or put {} in the output's name",
                    names.size(), fmt::join(names, ", "), placeholder));
  }
  return chosen;
}

std::vector<Output> makeOutputs(const TranslateJob& job, const frontend::BuildOptions& options) try {
  const auto target = translator::Target::desktop();
  const translator::ShaderKey key{.generalRange = job.generalRange,
                                  .overlappingBuffers = !job.distinctBuffers};
  const std::vector<uint32_t> spirv = loadModule(job.input, options, target);
  const translator::Input modules[] = {{.spirv = spirv}};
  const translator::Program program(modules, options.translator, target);

  std::vector<Output> outputs;
  for (const size_t index : chooseKernels(job, program.kernels())) {
    const translator::KernelInfo& kernel = program.kernels()[index];
    const translator::Shader shader = program.translate(index, key);
    outputs.push_back({pathFor(job.output, kernel.name), emit(shader.spirv, formatOf(job))});
    if (job.reflection) {
      outputs.push_back({pathFor(*job.reflection, kernel.name),
                         reflectionJson(kernel, program.data(), shader.reflection, key, target)});
    }
  }
  return outputs;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("{}: {}", inputName(job.input), error.what()));
}

}  // namespace

void translate(const TranslateJob& job) {
  const auto outputs = makeOutputs(job, frontend::parseOptions(job.buildOptions, frontend::Stage::Build));
  if (job.output == "-" && formatOf(job) == "spv" && isatty(STDOUT_FILENO)) {
    throw std::runtime_error("SPIR-V is binary: name a file with -o, or ask for text with --emit spvasm");
  }
  writeOutputs(outputs, job.input);
}

}  // namespace scoria::cli
