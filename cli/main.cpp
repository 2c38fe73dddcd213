// The command line of `scoria`.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "cli/info.hpp"
#include "cli/run.hpp"
#include "cli/translate.hpp"

namespace scoria::cli {
namespace {

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

constexpr const char* overviewExamples = R"(Examples:
  scoria info
  scoria run -- clinfo
  scoria translate blur.cl -o blur.spv --reflect blur.json)";

constexpr const char* runExamples = R"(Examples:
  scoria run -- clpeak --global-bandwidth
  SCORIA_DEVICE=1 scoria run -- python3 simulate.py)";

constexpr const char* translateExamples =
    R"(OpenCL's build options are taken as they are: -cl-std=CL3.0, -cl-fast-relaxed-math, -w, -Werror, ...

Examples:
  scoria translate blur.cl -o blur.spv --reflect blur.json
  scoria translate blas.cl --kernel gemm -D TILE=16 -I include -cl-mad-enable --emit glsl
  scoria translate blas.spv -o 'shaders/{kernel}.spv' --reflect 'shaders/{kernel}.json'
  cat blur.cl | scoria translate - --emit spvasm | less)";

/// Build options have one dash and a long name, which CLI11 cannot express, so they are taken out first.
std::vector<std::string> takeBuildOptions(std::vector<std::string>& words) {
  const auto isBuildOption = [](const std::string& word) {
    return word.starts_with("-cl-") || word == "-w" || word == "-Werror";
  };
  std::vector<std::string> options;
  std::ranges::copy_if(words, std::back_inserter(options), isBuildOption);
  std::erase_if(words, isBuildOption);
  return options;
}

CLI::App* addTranslate(CLI::App& app, TranslateJob& job) {
  CLI::App* command =
      app.add_subcommand("translate", "Turn a kernel into a Vulkan compute shader; needs no GPU");
  command->footer(translateExamples);
  command->add_option("IN", job.input, "OpenCL C, SPIR-V or SPIR-V assembly; - is standard input")
      ->required()
      ->type_name("FILE");
  command
      ->add_option("-o,--output", job.output,
                   "The shader; standard output by default. With {kernel}, a file for each kernel")
      ->type_name("FILE");
  command->add_option("--kernel", job.kernel, "The kernel to translate, when there are several")
      ->type_name("NAME");
  command
      ->add_option("--emit", job.format,
                   "The shader's form; by default from the output's extension, else spv")
      ->check(CLI::IsMember({"spv", "spvasm", "glsl", "msl"}))
      ->type_name("FORM");
  command->add_option("--reflect", job.reflection, "Write what a host needs to run the shader, as JSON")
      ->type_name("FILE");
  const auto addRepeatable = [&](const char* flag, const char* valueName, const char* help) {
    command->add_option(flag)
        ->description(help)
        ->type_name(valueName)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([&job, flag](const std::string& value) {
          job.buildOptions.insert(job.buildOptions.end(), {flag, value});
        });
  };
  addRepeatable("-D", "NAME[=VALUE]", "Define a macro");
  addRepeatable("-I", "FOLDER", "Search a folder for headers");
  command->add_flag("--general-range", job.generalRange,
                    "Allow global offsets, and a range cut into several dispatches");
  command->add_flag("--distinct-buffers", job.distinctBuffers,
                    "Assume that no buffer that is written overlaps another");
  return command;
}

int dispatch(std::vector<std::string> words) {
  CLI::App app("Scoria: OpenCL on any GPU that has Vulkan.", "scoria");
  app.footer(overviewExamples);
  app.set_version_flag("--version", "Scoria " SCORIA_VERSION);
  app.require_subcommand(0, 1);

  std::vector<std::string> command;
  CLI::App* runCommand = app.add_subcommand("run", "Run a program with Scoria as its only OpenCL platform");
  runCommand->footer(runExamples)
      ->add_option("COMMAND")
      ->description("The program and its arguments")
      ->type_name("...");
  TranslateJob job;
  CLI::App* translateCommand = addTranslate(app, job);
  CLI::App* infoCommand =
      app.add_subcommand("info", "Show each Vulkan device, what Scoria can do with it, and the settings");

  if (words.size() > 1 && words[0] == "run" && (words[1] == "--" || !words[1].starts_with('-'))) {
    // The program's arguments must reach it untouched.
    command.assign(words.begin() + (words[1] == "--" ? 2 : 1), words.end());
    words.resize(1);
  } else if (!words.empty() && words[0] == "translate") {
    job.buildOptions = takeBuildOptions(words);
  }

  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
    if (*runCommand && command.empty()) throw CLI::RequiredError("COMMAND");
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "scoria: %s (see --help)\n", error.what());
    return usageStatus;
  }

  if (*runCommand) return run(command);
  if (*infoCommand) return printInfo() ? 0 : failureStatus;
  if (*translateCommand) {
    translate(job);
    return 0;
  }
  std::fputs(app.help().c_str(), stderr);
  return usageStatus;
}

}  // namespace
}  // namespace scoria::cli

int main(int argc, char** argv) try {
  return scoria::cli::dispatch({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "scoria: %s\n", error.what());
  return scoria::cli::failureStatus;
}
