// The tool's help, and its commands other than translate.

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/cli/tool.hpp"

namespace scoria::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using Cli = ToolTest;

TEST_F(Cli, HelpHasExamplesAndMisuseHasItsOwnStatus) {
  for (const Words& words : {Words{"--help"}, {"run", "--help"}, {"translate", "--help"}}) {
    const Outcome outcome = scoria(words);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Examples:"));
  }
  for (const Words& words : {Words{},
                             {"fly"},
                             {"run"},
                             {"run", "--"},
                             {"translate"},
                             {"info", "extra"},
                             {"cache", "burn"},
                             {"run", "--trace"}}) {
    EXPECT_EQ(scoria(words).status, 2) << testing::PrintToString(words);
  }
}

TEST_F(Cli, RunPassesArgumentsStreamsAndStatusThrough) {
  const Outcome outcome = scoria(
      {"run", "--", "sh", "-c", R"(cat; printf '[%s]' "$@"; exit 7)", "sh", "a b", "--help", "", "--"}, "in");
  EXPECT_EQ(outcome.out, "in[a b][--help][][--]");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(scoria({"run", "echo", "-n", "bare"}).out, "bare");
  EXPECT_EQ(scoria({"run", "--", folder / "absent"}).status, 127);
}

TEST_F(Cli, InfoSaysWhatIsUsableAndWhyNot) {
  const std::string cache = "SCORIA_CACHE_DIR=" + folder / "cache";
  const std::string text = succeeds({"env", cache, "SCORIA_DISABLE=v3dv,memory-model", tool, "info"});
  EXPECT_THAT(text, ContainsRegex("Usable +yes"));
  EXPECT_THAT(text, ContainsRegex("float64 +absent"));
  EXPECT_THAT(text, ContainsRegex("memory-model +emulated"));
  EXPECT_THAT(text, ContainsRegex("int64 +emulated"));
  EXPECT_THAT(text, ContainsRegex("Profile +embedded, for its local memory"));
  EXPECT_THAT(text, HasSubstr(folder / "cache"));

  const Outcome without = execute({"env", cache, "VK_DRIVER_FILES=/dev/null", tool, "info"});
  EXPECT_EQ(without.status, 1);
  EXPECT_THAT(without.out, HasSubstr("No Vulkan device: "));
}

TEST_F(Cli, AMisspeltNameOfWhatToDisableIsReported) {
  const Outcome outcome = execute({"env", "SCORIA_DISABLE=int8,int46,panvk,cached-memory", tool, "info"});
  EXPECT_EQ(outcome.err, "scoria: int46 in SCORIA_DISABLE is ignored: it is no feature, limit or GPU\n");
}

TEST_F(Cli, ATraceHoldsTheWorkOfEveryProcessAndNamesStayText) {
  const std::string name = "a \"b\"\\\n\x1b[1m";
  const Outcome outcome = scoria({"run", "--stats", "--trace", folder / "t.json", "--", "sh", "-c",
                                  R"("$0" && "$0" "$1"; exit 3)", everyPlatform, name});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ContainsRegex("[0-9.]+ +4 +[0-9.]+ +kernel\n"));
  EXPECT_THAT(outcome.err, HasSubstr(R"(  a \"b\"\\\n\u001b[1m)"));

  std::map<std::string, std::vector<json>> spans;
  const json trace = json::parse(readFile(folder / "t.json"));
  for (const json& event : trace.at("traceEvents")) {
    if (event.at("ph") == "X") spans[event.at("name")].push_back(event);
  }
  for (const char* step : {"open the device", "compile", "link", "translate twice", "pipeline for twice"}) {
    EXPECT_TRUE(spans.contains(step)) << step;
  }
  EXPECT_EQ(spans.at("wait for the device")[0]["cat"], "wait");
  EXPECT_EQ(spans.at("read buffer")[0]["args"]["bytes"], 4096);
  EXPECT_NE(spans.at(name)[0]["pid"], spans.at("twice")[0]["pid"]);
  double time = 0;
  for (const json& event : {spans.at("write buffer")[0], spans.at("twice")[0], spans.at("twice")[1],
                            spans.at("read buffer")[0]}) {
    EXPECT_GE(event["ts"].get<double>() + 0.01, time) << event;
    time = event["ts"].get<double>() + event["dur"].get<double>();
  }
}

TEST_F(Cli, TracingKeepsResultsAndPassesValidation) {
  succeeds({"env", "SCORIA_TRACE=" + folder / "t.json", "SCORIA_DISABLE=unified-memory", validated,
            everyPlatform});
  EXPECT_THAT(readFile(folder / "t.json"), AllOf(StartsWith("[\n{"), HasSubstr(R"("cat":"kernel")")));
}

TEST_F(Cli, ATraceSurvivesAnInterruptionAndIsKeptIfNothingRuns) {
  const std::string trace = file("t.json", "precious");
  EXPECT_EQ(scoria({"run", "--trace", trace, folder / "absent"}).status, 127);
  EXPECT_EQ(readFile(trace), "precious");
  const Outcome unwritable = scoria({"run", "--trace", folder / "absent/t.json", "echo", "ran"});
  EXPECT_EQ(unwritable.out, "");
  EXPECT_THAT(unwritable.err, HasSubstr("cannot write"));

  EXPECT_EQ(scoria({"run", "--trace", trace, "sh", "-c", R"("$0"; kill $PPID; exec sleep 60)", everyPlatform})
                .status,
            143);
  EXPECT_THAT(json::parse(readFile(trace)).dump(), HasSubstr("twice"));
  EXPECT_THAT(scoria({"run", "--stats", "true"}).err, HasSubstr("did not use OpenCL"));
}

TEST_F(Cli, CacheShowsAndClearsOnlyItsEntries) {
  const std::string cache = "SCORIA_CACHE_DIR=" + folder.path();
  const std::string bystander = file("notes.txt", "precious");
  succeeds({"env", cache, tool, "run", everyPlatform});
  EXPECT_THAT(succeeds({"env", cache, tool, "cache"}), ContainsRegex("Holds +[1-9][0-9]* entries"));
  EXPECT_THAT(succeeds({"env", cache, tool, "cache", "clear"}), ContainsRegex("Removed [1-9]"));
  EXPECT_THAT(succeeds({"env", cache, tool, "cache", "show"}), ContainsRegex("Holds +0 entries"));
  EXPECT_EQ(readFile(bystander), "precious");
  EXPECT_EQ(execute({"env", "SCORIA_CACHE=0", tool, "cache", "clear"}).status, 1);
}

TEST_F(Cli, TheManualFormatsWithoutWarnings) {
  const Outcome page = execute({"groff", "-man", "-ww", "-Tascii", "-P-cbou",
                                std::string(SCORIA_BINARY_DIR "/share/man/man1/scoria.1")});
  EXPECT_EQ(page.err, "");
  for (const char* text : {"--depfile FILE", "scoria cache clear", "SCORIA_TRACE", "int64-atomics"})
    EXPECT_THAT(page.out, HasSubstr(text));
}

TEST_F(Cli, BashCompletesCommandsOptionsAndValues) {
  const auto complete = [](const Words& words) {
    Words command{
        "bash", "-c",
        R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _scoria "$1"; echo "${COMPREPLY[*]}")",
        std::string(SCORIA_SOURCE_DIR "/cli/completion/scoria.bash"), tool};
    command.insert(command.end(), words.begin(), words.end());
    return succeeds(command);
  };
  EXPECT_EQ(complete({""}), "run translate info cache\n");
  EXPECT_EQ(complete({"translate", "a.cl", "--de"}), "--depfile --device\n");
  EXPECT_EQ(complete({"translate", "--emit", "s"}), "spv spvasm\n");
  EXPECT_EQ(complete({"translate", "-o", ""}), "\n");
  EXPECT_EQ(complete({"cache", "c"}), "clear\n");
}

}  // namespace
}  // namespace scoria::test
