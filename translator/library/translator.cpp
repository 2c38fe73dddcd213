#include <fmt/format.h>

#include <algorithm>
#include <scoria/translator.hpp>

#include "translator/library/module_forms.hpp"
#include "translator/library/reflection_json.hpp"
#include "translator/library/target_text.hpp"
#include "translator/program.hpp"

namespace scoria {
namespace {

/// Runs `body`, and turns the failures of the parts into the one public kind.
template <class Body>
auto withPublicErrors(const Body& body) try {
  return body();
} catch (const Translator::Error&) {
  throw;
} catch (const std::runtime_error& error) {
  throw Translator::Error(error.what());
}

}  // namespace

struct Translator::State {
  translator::Target target;
  translator::ShaderKey key;
  translator::Program program;
  std::string log;
  std::vector<std::string> kernels;
  std::vector<std::string> includedFiles;
};

Translator::Translator(std::string_view input) : Translator(input, {}) {}

Translator::Translator(std::string_view input, const Options& options) {
  state_ = withPublicErrors([&] {
    const translator::Target target = library::parseTarget(options.target);
    const frontend::BuildOptions parsed =
        frontend::parseOptions(options.buildOptions, frontend::Stage::Build);
    frontend::Result module = library::loadModule(input, options.path, parsed, target);
    if (!module.ok) throw Error("it does not compile as OpenCL C", std::move(module.log));

    const translator::Input modules[] = {{.spirv = module.spirv}};
    auto state = std::make_shared<State>(
        State{.target = target,
              .key = {.generalRange = options.generalRange, .overlappingBuffers = !options.distinctBuffers},
              .program = translator::Program(modules, parsed.translator, target),
              .log = std::move(module.log)});
    for (const translator::KernelInfo& kernel : state->program.kernels())
      state->kernels.push_back(kernel.name);
    for (const frontend::Dependency& dependency : module.dependencies) {
      if (dependency.kind == frontend::Dependency::Kind::File)
        state->includedFiles.push_back(dependency.path);
    }
    return state;
  });
}

const std::vector<std::string>& Translator::kernels() const { return state_->kernels; }

const std::string& Translator::log() const { return state_->log; }

const std::vector<std::string>& Translator::includedFiles() const { return state_->includedFiles; }

Translator::Shader Translator::translate(std::string_view kernel) const {
  const State& state = *state_;
  const size_t index = std::ranges::find(state.kernels, kernel) - state.kernels.begin();
  if (state.kernels.empty()) throw Error("it has no kernel");
  if (index == state.kernels.size()) {
    throw Error(fmt::format("it has no kernel '{}', only {}", kernel, fmt::join(state.kernels, ", ")));
  }
  return withPublicErrors([&] {
    translator::Shader shader = state.program.translate(index, state.key);
    std::string reflection = library::reflectionJson(state.program.kernels()[index], state.program.data(),
                                                     shader, state.key, state.target);
    return Shader{std::move(shader.spirv), std::move(reflection)};
  });
}

}  // namespace scoria
