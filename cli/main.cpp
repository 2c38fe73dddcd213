// The command line of `scoria`.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "cli/cache.hpp"
#include "cli/info.hpp"
#include "cli/run.hpp"
#include "cli/translate.hpp"
#include "cli/usage.hpp"
#include "translator/library/target_text.hpp"

namespace scoria::cli {
namespace {

using Words = std::vector<std::string>;

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

constexpr const char* overviewNotes = R"(Examples:
  scoria info
  scoria run -- clinfo
  scoria translate blur.cl -o blur.spv --reflect blur.json)";

constexpr const char* runNotes = R"(Examples:
  scoria run -- clpeak --global-bandwidth
  scoria run --stats --trace run.json -- ./solver input.dat
  scoria run --check -- ./solver input.dat
  SCORIA_DEVICE=1 scoria run -- python3 simulate.py)";

constexpr const char* translateNotes = R"(OpenCL's build options are taken as they are:
  -cl-std=CL3.0, -cl-fast-relaxed-math, -w, -Werror, ...

Examples:
  scoria translate blur.cl -o blur.spv --reflect blur.json
  scoria translate blas.cl --kernel gemm -D TILE=16 --emit glsl
  scoria translate blas.spv -o 'shaders/{kernel}.spv'
  scoria translate fft.cl -o fft.spv --target vulkan1.3,+float64
  scoria translate fft.cl -o fft.spv --device 0 --depfile fft.d
  cat blur.cl | scoria translate - --emit spvasm | less)";

constexpr const char* cacheNotes = R"(Examples:
  scoria cache
  scoria cache clear)";

/// The values that an option takes, or begins with, by the name of the value.
Words choicesFor(const std::string& value) {
  if (value == "FORM") return {"spv", "spvasm", "c", "glsl", "msl"};
  if (value == "ACTION") return {"show", "clear"};
  if (value == "TARGET") return library::targetBases();
  return {};
}

void limitToChoices(CLI::Option* option, const std::string& value) {
  option->type_name(value)->check(CLI::IsMember(choicesFor(value)).description(""));
}

/// Build options have one dash and a long name, which CLI11 cannot express, so they are taken out first.
Words takeBuildOptions(Words& words) {
  const auto isBuildOption = [](const std::string& word) {
    return word.starts_with("-cl-") || word == "-g" || word == "-w" || word.starts_with("-W");
  };
  Words options;
  std::ranges::copy_if(words, std::back_inserter(options), isBuildOption);
  std::erase_if(words, isBuildOption);
  return options;
}

/// The program's arguments must reach it untouched, so they are taken out first too.
Words takeCommand(Words& words) {
  size_t at = 1;
  while (at < words.size() && words[at].starts_with('-') && words[at] != "--")
    at += words[at] == "--trace" ? 2 : 1;
  if (at >= words.size()) return {};
  Words command(words.begin() + static_cast<ptrdiff_t>(at + (words[at] == "--" ? 1 : 0)), words.end());
  words.resize(at);
  return command;
}

CLI::App* addRun(CLI::App& app, RunJob& job) {
  CLI::App* command = app.add_subcommand("run", "Run a program with Scoria as its only OpenCL platform");
  command->footer(runNotes);
  command->add_option("COMMAND")->description("The program and its arguments")->type_name("...");
  command
      ->add_option("--trace", job.trace,
                   "Write a timeline of builds, transfers, kernels and waits, for Perfetto")
      ->type_name("FILE");
  command->add_flag("--stats", job.stats, "Afterwards, print where the time went to standard error");
  command->add_flag("--check", job.check,
                    "Report and leave out the accesses of kernels that are out of bounds");
  return command;
}

CLI::App* addTranslate(CLI::App& app, TranslateJob& job) {
  CLI::App* command =
      app.add_subcommand("translate", "Turn a kernel into a Vulkan compute shader; needs no GPU");
  command->footer(translateNotes);
  const auto add = [&](const char* flags, const char* value, auto& field, const char* help) {
    return command->add_option(flags, field, help)->type_name(value);
  };
  add("IN", "FILE", job.input, "OpenCL C, SPIR-V or SPIR-V assembly; - is standard input")->required();
  add("-o,--output", "FILE", job.output,
      "The shader; standard output by default. With {kernel}, a file for each kernel");
  add("--kernel", "NAME", job.kernel, "The kernel to translate, when there are several");
  limitToChoices(add("--emit", "FORM", job.format,
                     "spv, spvasm, c (an initialiser list), glsl or msl; by default from the output's "
                     "extension, else spv"),
                 "FORM");
  add("--reflect", "FILE", job.reflection, "Write what a host needs to run the shader, as JSON");
  add("--depfile", "FILE", job.depfile, "Write the files that the outputs depend on, for Make or Ninja");
  CLI::Option* target = add("--target", "TARGET", job.options.target,
                            "desktop (the default), vulkan1.2, vulkan1.3 or vulkan1.4; then, after commas, "
                            "+FEATURE, -FEATURE, push-constants=BYTES or subgroup-size=N");
  add("--device", "DEVICE", job.device, "Take the target from a Vulkan device: an index or part of a name")
      ->excludes(target);
  const auto addRepeatable = [&](const char* flag, const char* value, const char* help) {
    command->add_option(flag)
        ->description(help)
        ->type_name(value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([&words = job.options.buildOptions, flag](const std::string& text) {
          words.insert(words.end(), {flag, text});
        });
  };
  addRepeatable("-D", "NAME[=VALUE]", "Define a macro");
  addRepeatable("-I", "FOLDER", "Search a folder for headers");
  command->add_flag("--general-range", job.options.generalRange,
                    "Allow global offsets, and a range cut into several dispatches");
  command->add_flag("--distinct-buffers", job.options.distinctBuffers,
                    "Assume that no buffer that is written overlaps another");
  return command;
}

CommandUsage usageOf(const CLI::App& app) {
  CommandUsage usage{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    OptionUsage& entry = usage.options.emplace_back();
    for (const std::string& name : option->get_snames()) entry.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) entry.flags.push_back("--" + name);
    entry.name = option->get_name(true);
    if (option->get_expected_max() != 0) entry.value = option->get_type_name();
    entry.choices = choicesFor(entry.value);
    entry.description = option->get_description();
  }
  for (const CLI::App* command : app.get_subcommands({})) usage.commands.push_back(usageOf(*command));
  return usage;
}

int dispatch(Words words) {
  CLI::App app("Scoria: OpenCL on any GPU that has Vulkan.", "scoria");
  app.footer(overviewNotes);
  app.set_version_flag("--version", "Scoria " SCORIA_VERSION);
  app.require_subcommand(0, 1);

  RunJob runJob;
  TranslateJob translateJob;
  std::string cacheAction;
  CLI::App* runCommand = addRun(app, runJob);
  CLI::App* translateCommand = addTranslate(app, translateJob);
  CLI::App* infoCommand =
      app.add_subcommand("info", "Show each Vulkan device, what Scoria can do with it, and the settings")
          ->footer("");
  CLI::App* cacheCommand = app.add_subcommand("cache", "Show or clear the disk cache")->footer(cacheNotes);
  limitToChoices(cacheCommand->add_option("ACTION", cacheAction, "show (the default) or clear"), "ACTION");

  // `manual` is for the build, and `complete` for shells.
  const std::string first = words.empty() ? "" : words[0];
  if (first == "manual") return std::fputs(manualPage(usageOf(app)).c_str(), stdout) < 0 ? failureStatus : 0;
  if (first == "complete") {
    for (const std::string& word : completions(usageOf(app), {words.begin() + 1, words.end()}))
      std::puts(word.c_str());
    return 0;
  }
  if (first == "run") runJob.command = takeCommand(words);
  if (first == "translate") translateJob.options.buildOptions = takeBuildOptions(words);

  try {
    app.parse(Words(words.rbegin(), words.rend()));
    if (*runCommand && runJob.command.empty()) throw CLI::RequiredError("COMMAND");
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "scoria: %s (see --help)\n", error.what());
    return usageStatus;
  }

  if (*runCommand) return run(runJob);
  if (*infoCommand) return printInfo() ? 0 : failureStatus;
  if (*translateCommand) {
    translate(translateJob);
  } else if (*cacheCommand) {
    cacheAction == "clear" ? clearCache() : printCache();
  } else {
    std::fputs(app.help().c_str(), stderr);
    return usageStatus;
  }
  return 0;
}

}  // namespace
}  // namespace scoria::cli

int main(int argc, char** argv) try {
  return scoria::cli::dispatch({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "scoria: %s\n", error.what());
  return scoria::cli::failureStatus;
}
