// The scoria command, as a user runs it. Every path has a space in it.

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace scoria::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

constexpr const char* tool = SCORIA_BINARY_DIR "/bin/scoria";

constexpr std::string_view scale =
    R"(kernel void scale(global float* out, global const float* in, float factor) {
  out[get_global_id(0)] = in[get_global_id(0)] * factor;
})";

constexpr std::string_view twoKernels = R"(kernel void first(global int* p) { *p = 1111; }
kernel void second(global int* p) { *p = 2222; })";

constexpr std::string_view assembly = R"(; Stores 4321.
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %uint
%signature = OpTypeFunction %void %pointer
%value = OpConstant %uint 4321
%k = OpFunction %void None %signature
%out = OpFunctionParameter %pointer
%entry = OpLabel
OpStore %out %value Aligned 4
OpReturn
OpFunctionEnd
)";

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

struct Cli : testing::Test {
  static Outcome scoria(Words words, std::string_view input = "") {
    words.insert(words.begin(), tool);
    return execute(words, input);
  }

  static std::string succeeds(const Words& command, std::string_view input = "") {
    const Outcome outcome = execute(command, input);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

  /// What translating `input` prints, with no Vulkan driver at hand.
  static std::string translate(std::string_view input, const Words& options = {"--emit", "spvasm"}) {
    Words command{"env", "VK_DRIVER_FILES=/dev/null", tool, "translate", "-"};
    command.insert(command.end(), options.begin(), options.end());
    return succeeds(command, input);
  }

  std::string file(std::string_view name, std::string_view bytes) const {
    writeFile(folder / name, bytes);
    return folder / name;
  }

  std::string binaryModule() const {
    return succeeds({"spirv-as", "--target-env", "spv1.0", "-o", "-"}, assembly);
  }

  /// Expects a message that names the cause, and the existing output and its folder as they were.
  std::string refuses(Words words, const std::string& cause) const {
    const ScratchFolder outputs;
    writeFile(outputs / "out.spv", "precious");
    words.insert(words.begin(), {"translate", "-o", outputs / "out.spv"});
    const Outcome outcome = scoria(words);
    EXPECT_THAT(outcome.status, testing::AnyOf(1, 2));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(readFile(outputs / "out.spv"), "precious");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(outputs.path()), {}), 1);
    return outcome.err;
  }

  ScratchFolder folder;
};

TEST_F(Cli, HelpHasExamplesAndMisuseHasItsOwnStatus) {
  for (const Words& words : {Words{"--help"}, {"run", "--help"}, {"translate", "--help"}}) {
    const Outcome outcome = scoria(words);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Examples:"));
  }
  for (const Words& words : {Words{}, {"fly"}, {"run"}, {"run", "--"}, {"translate"}, {"info", "extra"}}) {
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

TEST_F(Cli, AnInstalledCopyRunsProgramsAfterItIsMoved) {
  // Naming the only component keeps the manifest of a real installation from being overwritten.
  succeeds({CMAKE_COMMAND, "--install", SCORIA_BINARY_DIR, "--component", "Unspecified", "--prefix",
            folder / "old"});
  std::filesystem::rename(folder / "old", folder / "new");
  const Words run{"env",
                  "OCL_ICD_VENDORS=libpocl.so.2",
                  "OCL_ICD_FILENAMES=libpocl.so.2",
                  "SCORIA_CACHE=0",
                  folder / "new/bin/scoria",
                  "run",
                  "--"};
  const auto under = [&](const Words& program) {
    Words command = run;
    command.insert(command.end(), program.begin(), program.end());
    return succeeds(command);
  };
  EXPECT_EQ(under({"printenv", "OCL_ICD_FILENAMES"}),
            std::filesystem::canonical(folder / "new/lib/libscoria.so").string() + "\n");
  EXPECT_THAT(under({SCORIA_BINARY_DIR "/bin/scoria-bench", "--once", "--only", "write-launch-read"}),
              StartsWith("A: Scoria,"));
}

TEST_F(Cli, InfoSaysWhatIsUsableAndWhyNot) {
  const std::string cache = "SCORIA_CACHE_DIR=" + folder / "cache";
  const std::string text = succeeds({"env", cache, "SCORIA_DISABLE=float64,memory-model", tool, "info"});
  EXPECT_THAT(text, testing::ContainsRegex("Usable +yes"));
  EXPECT_THAT(text, testing::ContainsRegex("float64 +absent"));
  EXPECT_THAT(text, testing::ContainsRegex("memory-model +emulated"));
  EXPECT_THAT(text, HasSubstr(folder / "cache"));

  const Outcome without = execute({"env", cache, "VK_DRIVER_FILES=/dev/null", tool, "info"});
  EXPECT_EQ(without.status, 1);
  EXPECT_THAT(without.out, HasSubstr("No Vulkan device: "));
}

TEST_F(Cli, TranslatesToAValidShaderWithItsReflection) {
  succeeds({tool, "translate", file("a.cl", scale), "-o", folder / "a.spv", "--reflect", folder / "a.json"});
  succeeds({"spirv-val", "--target-env", "vulkan1.2", "--scalar-block-layout", folder / "a.spv"});
  const json reflection = json::parse(readFile(folder / "a.json"));
  EXPECT_EQ(reflection["kernel"], "scale");
  EXPECT_EQ(reflection["arguments"], json::parse(R"([
    {"name": "out", "type": "float*", "kind": "global", "access": "write"},
    {"name": "in", "type": "float*", "kind": "global", "access": "read"},
    {"name": "factor", "type": "float", "kind": "value", "size": 4}])"));
  EXPECT_EQ(reflection["parameters"].size(), 3);
  EXPECT_EQ(
      reflection["parameters"][0],
      json::parse(R"({"kind": "argument", "index": 0, "in": "pushConstants", "offset": 0, "size": 8})"));
}

TEST_F(Cli, EmitsGlslThatCompilesAndMsl) {
  succeeds({tool, "translate", file("a.cl", "kernel void k(global uint* p) { *p = get_local_size(0); }"),
            "-o", folder / "a.comp"});
  succeeds({"glslangValidator", "--target-env", "vulkan1.2", folder / "a.comp", "-o", folder / "a.spv"});
  EXPECT_THAT(translate(scale, {"--emit", "msl"}), HasSubstr("kernel void main0("));
  refuses({file("double.cl", "kernel void k(global double* p) { *p *= 3; }"), "--emit", "msl"},
          "cannot be written as MSL");
}

TEST_F(Cli, EveryFormOfAModuleGivesTheSameShader) {
  const std::string expected = translate(assembly);
  EXPECT_THAT(expected, HasSubstr("4321"));
  std::string binary = binaryModule();
  EXPECT_EQ(translate(binary), expected);
  for (auto word = binary.begin(); word != binary.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(translate(binary), expected);
  EXPECT_EQ(translate("\xef\xbb\xbf" + replaced(assembly, "\n", "\r\n")), expected);
  EXPECT_EQ(translate("\xef\xbb\xbf// caf\xe9\r\n" + replaced(scale, "\n", "\r\n")), translate(scale));
}

TEST_F(Cli, PassesBuildOptionsOn) {
  file("sum.h", "#define SUM (A + B + C + __OPENCL_C_VERSION__)");
  EXPECT_THAT(translate("#include <sum.h>\nkernel void k(global int* p) { *p = SUM; }",
                        {"-DA=7000", "-D", "B=(10, 20)", "-cl-std=CL3.0", "-D", "C", "-I", folder.path(),
                         "-w", "--emit", "spvasm"}),
              HasSubstr(" 7321\n"));
}

TEST_F(Cli, SeveralKernelsNeedAChoiceOrAPattern) {
  const std::string source = file("two.cl", twoKernels);
  refuses({source}, "2 kernels (first, second)");
  refuses({source, "--kernel", "third"}, "no kernel 'third', only first, second");
  EXPECT_THAT(translate(twoKernels, {"--kernel", "second", "--emit", "spvasm"}),
              AllOf(HasSubstr("2222"), Not(HasSubstr("1111"))));
  succeeds(
      {tool, "translate", source, "-o", folder / "{kernel}.spvasm", "--reflect", folder / "{kernel}.json"});
  EXPECT_THAT(readFile(folder / "first.spvasm"), HasSubstr("1111"));
  EXPECT_EQ(json::parse(readFile(folder / "second.json"))["kernel"], "second");
  EXPECT_THAT(
      scoria({"translate", source, "-o", folder / "{kernel}.spv", "--reflect", folder / "one.json"}).err,
      HasSubstr("two outputs"));
}

TEST_F(Cli, AKernelsNameStaysText) {
  const std::string module = replaced(assembly, R"("k")", R"("../a \"b\"")");
  EXPECT_EQ(json::parse(translate(module, {"-o", "/dev/null", "--reflect", "-"}))["kernel"], R"(../a "b")");
  EXPECT_THAT(scoria({"translate", "-", "-o", folder / "{kernel}"}, module).err,
              HasSubstr("cannot be part of a file name"));
}

TEST_F(Cli, BadInputGetsOneLineAndReplacesNothing) {
  const std::string good = file("good.cl", scale);
  const std::pair<Words, std::string> cases[] = {
      {{folder / "absent.cl"}, "absent.cl: No such file"},
      {{folder.path()}, "Is a directory"},
      {{file("empty.cl", "")}, "it is empty"},
      {{file("none.cl", "int f(void) { return 1; }")}, "it has no kernel"},
      {{file("text.spv", scale)}, "magic number"},
      {{file("picture.png", {"\x89PNG\r\n\0\0", 8})}, "neither SPIR-V nor UTF-8 text"},
      {{file("odd.spv", binaryModule().substr(0, 41))}, "cut short"},
      {{file("short.spv", binaryModule().substr(0, 40))}, "short.spv: "},
      {{file("typo.spvasm", replaced(assembly, "OpReturn", "OpRetrun"))}, "line 15: "},
      {{file("narrow.spvasm", replaced(assembly, "Physical64", "Physical32"))}, "32-bit"},
      {{good, "-cl-faster"}, "-cl-faster"},
      {{good, "--emit", "ptx"}, "ptx"},
      {{good, "--reflect", folder / "absent/a.json"}, "cannot write"},
      {{good, "--reflect", "/dev/full"}, "No space left"},
      {{good, "--reflect", good}, "it is the input"}};
  for (const auto& [words, cause] : cases) {
    SCOPED_TRACE(cause);
    const std::string message = refuses(words, cause);
    EXPECT_THAT(message, StartsWith("scoria: "));
    EXPECT_EQ(std::ranges::count(message, '\n'), 1) << message;
  }
  refuses({file("wrong.cl", "kernel void k() {\n  missing = 1;\n}")},
          "wrong.cl:2:3: error: use of undeclared");
}

}  // namespace
}  // namespace scoria::test
