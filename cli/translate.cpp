#include "cli/translate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/depfile.hpp"
#include "cli/emit.hpp"
#include "cli/info.hpp"
#include "cli/input.hpp"
#include "cli/outputs.hpp"
#include "translator/library/target_text.hpp"

namespace scoria::cli {
namespace {

constexpr std::string_view placeholder = "{kernel}";

std::string formatOf(const TranslateJob& job) {
  if (job.format) return *job.format;
  if (job.output.ends_with(".spvasm")) return "spvasm";
  if (job.output.ends_with(".inc")) return "c";
  if (job.output.ends_with(".glsl") || job.output.ends_with(".comp")) return "glsl";
  if (job.output.ends_with(".msl") || job.output.ends_with(".metal")) return "msl";
  return "spv";
}

translator::Target targetOf(const TranslateJob& job) {
  translator::Target target =
      job.device ? targetOfDevice(*job.device) : library::parseTarget(job.options.target);
  if (formatOf(job) == "glsl" || formatOf(job) == "msl") {
    // SPIRV-Cross would silently drop what these two say.
    target.set(translator::Feature::MemoryModel, false).set(translator::Feature::ExplicitLocalLayout, false);
  }
  return target;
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

std::vector<std::string> chooseKernels(const TranslateJob& job, const std::vector<std::string>& kernels) {
  if (job.kernel) return {*job.kernel};
  if (kernels.empty()) throw std::runtime_error("it has no kernel");
  if (kernels.size() > 1 && job.output.find(placeholder) == std::string::npos) {
    throw std::runtime_error(
        fmt::format("it has {} kernels ({}): choose one with --kernel, or put {} in the output's name",
                    kernels.size(), fmt::join(kernels, ", "), placeholder));
  }
  return kernels;
}

struct Translated {
  std::vector<Output> outputs;
  std::vector<std::string> headers;
};

Translated translateInput(const TranslateJob& job, const Translator::Options& options) try {
  const Translator program(readInput(job.input), options);
  std::fputs(program.log().c_str(), stderr);
  Translated result{.headers = program.includedFiles()};
  for (const std::string& kernel : chooseKernels(job, program.kernels())) {
    const Translator::Shader shader = program.translate(kernel);
    result.outputs.push_back({pathFor(job.output, kernel), emit(shader.spirv, formatOf(job))});
    if (job.reflection) result.outputs.push_back({pathFor(*job.reflection, kernel), shader.reflection});
  }
  return result;
} catch (const std::runtime_error& error) {
  if (const auto* failure = dynamic_cast<const Translator::Error*>(&error))
    std::fputs(failure->log().c_str(), stderr);
  throw std::runtime_error(fmt::format("{}: {}", options.path, error.what()));
}

Output dependencyRule(const TranslateJob& job, const Translated& translated) {
  std::vector<std::string> targets;
  for (const Output& output : translated.outputs) {
    if (output.path != "-") targets.push_back(output.path);
  }
  if (targets.empty()) throw std::runtime_error("--depfile needs an output file: name one with -o");
  return {*job.depfile, depfile(targets, job.input, translated.headers)};
}

}  // namespace

void translate(const TranslateJob& job) {
  Translator::Options options = job.options;
  options.path = inputName(job.input);
  options.target = library::targetText(targetOf(job));

  Translated translated = translateInput(job, options);
  if (job.output == "-" && formatOf(job) == "spv" && isatty(STDOUT_FILENO)) {
    throw std::runtime_error("SPIR-V is binary: name a file with -o, or ask for text with --emit spvasm");
  }
  if (job.depfile) translated.outputs.push_back(dependencyRule(job, translated));
  std::vector<std::string> inputs = translated.headers;
  if (job.input != "-") inputs.push_back(job.input);
  writeOutputs(translated.outputs, inputs);
}

}  // namespace scoria::cli
