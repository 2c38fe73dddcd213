// scoria translate, as a user runs it.

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/cli/tool.hpp"

namespace scoria::test {
namespace {

using nlohmann::json;

constexpr const char* plainVulkan = SCORIA_BINARY_DIR "/examples/plain-vulkan";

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

struct Translate : ToolTest {
  /// What translating `input` prints, with no Vulkan driver at hand.
  static std::string translate(std::string_view input, const Words& options = {"--emit", "spvasm"}) {
    Words command{"env", "VK_DRIVER_FILES=/dev/null", tool, "translate", "-"};
    command.insert(command.end(), options.begin(), options.end());
    return succeeds(command, input);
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
};

TEST_F(Translate, TranslatesToAValidShaderWithItsReflection) {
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

TEST_F(Translate, EmitsGlslThatCompilesAndMsl) {
  succeeds({tool, "translate", file("a.cl", "kernel void k(global uint* p) { *p = get_local_size(0); }"),
            "-o", folder / "a.comp"});
  succeeds({"glslangValidator", "--target-env", "vulkan1.2", folder / "a.comp", "-o", folder / "a.spv"});
  EXPECT_THAT(translate(scale, {"--emit", "msl"}), HasSubstr("kernel void main0("));
  refuses({file("double.cl", "kernel void k(global double* p) { *p *= 3; }"), "--emit", "msl"},
          "cannot be written as MSL");
  refuses({file("atomic.cl", "kernel void k(global int* p) { atomic_inc(p); }"), "--emit", "msl"},
          "atomics on global memory");
}

TEST_F(Translate, AnInitializerListCompilesToTheShadersWords) {
  succeeds({tool, "translate", file("a.cl", scale), "-o", folder / "a.inc"});
  const std::string user = file("user.c", R"(#include <stdio.h>
    const unsigned shader[] =
    #include "a.inc"
    ;
    int main(void) { return fwrite(shader, sizeof shader, 1, stdout) != 1; })");
  succeeds({CXX_COMPILER, "-xc", user, "-o", folder / "user"});
  EXPECT_EQ(succeeds({folder / "user"}), succeeds({tool, "translate", folder / "a.cl"}));
}

TEST_F(Translate, TheGlslOfAwkwardKernelsCompiles) {
  for (const std::string name :
       {"atomics-64", "byte-swaps", "half-storage", "image-choices", "mul-hi-64", "nested-and-endless-loops",
        "ranges-and-local-arguments", "sub-group-functions"}) {
    succeeds({tool, "translate", SCORIA_SOURCE_DIR "/tests/kernels/" + name + ".cl", "-cl-std=CL3.0", "-o",
              folder / (name + ".{kernel}.comp")});
  }
  for (const auto& shader : std::filesystem::directory_iterator(folder.path())) {
    succeeds({"glslangValidator", "--target-env", "vulkan1.2", shader.path(), "-o", "/dev/null"});
  }
}

TEST_F(Translate, PlainVulkanRunsAShaderFromItsReflectionAndGlslGivesTheSameResults) {
  const auto run = [&](const std::string& source, const std::string& output) {
    succeeds({tool, "translate", source, "-o", folder / output, "--reflect", folder / "a.json"});
    if (output.ends_with(".comp")) {
      succeeds({"glslangValidator", "--target-env", "vulkan1.2", folder / output, "-o", folder / "a.spv"});
    }
    return execute({plainVulkan, folder / "a.spv", folder / "a.json"}).out;
  };
  EXPECT_EQ(run(SCORIA_SOURCE_DIR "/examples/plain_vulkan/sums.cl", "a.spv"), "3872\n11552\n19232\n26912\n");
  succeeds({validated, plainVulkan, folder / "a.spv", folder / "a.json"});

  const std::string casts = file(
      "casts.cl", R"(kernel void k(global float* out, global float* in, local float* unused, float scale) {
    if (get_local_id(0) != 0) return;
    ulong2 x = vload2(get_group_id(0) + 5, (global ulong*)in) * 0x9e3779b97f4a7c15;
    for (int i = 0; i < 8 * scale; ++i) {
      x = as_ulong2(mul_hi(as_int4(x), as_int4(x).wzyx)) + mul_hi(x, x.yx) + as_ulong2(mul_hi(as_long2(x), (long2)-77777));
      x.x = as_ulong(as_ushort4(x.x) * (ushort)40503) ^ as_uint(as_uchar4((uint)x.y) / (uchar)3);
      x.y += as_ulong(as_float2(x.x & 0x3fffffff3fffffff | 0x2000000020000000) * 2);
    }
    ((volatile global float*)out)[get_group_id(0)] = (x.x ^ x.y) % 99991 + 1;
  })");
  const std::string direct = run(casts, "a.spv");
  EXPECT_THAT(direct, testing::MatchesRegex("([1-9][0-9]*\n){4}"));
  EXPECT_EQ(run(casts, "a.comp"), direct);
}

TEST_F(Translate, TheTargetDecidesWhatAShaderUses) {
  const auto reflect = [&](std::string_view source, const std::string& target) {
    return json::parse(translate(source, {"--target", target, "-o", "/dev/null", "--reflect", "-"}));
  };
  const std::string shared =
      "kernel void k(global int* p, long16 big) { p[1] = big.sf; barrier(CLK_GLOBAL_MEM_FENCE); p[2] = *p; }";
  EXPECT_EQ(reflect(shared, "vulkan1.2")["features"], json({"bufferDeviceAddress", "shaderInt64"}));
  EXPECT_THAT(reflect(shared, "vulkan1.3")["features"].dump(), HasSubstr("vulkanMemoryModel"));
  EXPECT_NE(reflect(shared, "vulkan1.2")["spillSize"], 0);
  EXPECT_EQ(reflect(shared, "vulkan1.2,push-constants=256")["spillSize"], 0);

  const std::string laneBarrier =
      "kernel void k(global int* p) { p[1] = 1; sub_group_barrier(CLK_GLOBAL_MEM_FENCE); p[2] = *p; }";
  EXPECT_THAT(translate(laneBarrier, {"-cl-std=CL3.0", "--emit", "spvasm", "-o", "-"}),
              HasSubstr("OpCapability GroupNonUniform\n"));

  const std::string doubles = "kernel void k(global double* p) { *p *= 3; }";
  refuses({file("double.cl", doubles), "--target", "vulkan1.4"}, "double");
  EXPECT_EQ(reflect(doubles, "vulkan1.4,+float64,subgroup-size=64")["target"],
            "vulkan1.4,+float64,subgroup-size=64");

  const auto withBytes = [&](const char* target) {
    return succeeds({tool, "translate", "-", "--emit", "spvasm", "--target", target},
                    "kernel void k(global char* p) { *p = p[1] / p[2]; }");
  };
  EXPECT_THAT(withBytes("desktop"), HasSubstr("OpCapability Int8"));
  EXPECT_THAT(withBytes("desktop,-int8"), testing::Not(HasSubstr("OpCapability Int8")));

  const json onDevice = json::parse(
      succeeds({tool, "translate", "-", "--device", "", "-o", "/dev/null", "--reflect", "-"}, scale));
  EXPECT_THAT(succeeds({tool, "info"}), HasSubstr(" " + onDevice["target"].get<std::string>() + "\n"));
  EXPECT_EQ(reflect(scale, onDevice["target"]), onDevice);
}

TEST_F(Translate, MakeFollowsADepfile) {
  const std::string header = file("odd #1 $x.h", scale);
  succeeds({tool, "translate", file("a.cl", "#include \"odd #1 $x.h\""), "-o", folder / "a.spv", "--depfile",
            folder / "a.d"});
  const Words isCurrent{"make",          "-q", "-f", folder / "a.d", "-f", file("Makefile", "%.spv: ; true"),
                        folder / "a.spv"};
  EXPECT_EQ(execute(isCurrent).status, 0);
  succeeds({"touch", "-d", "tomorrow", header});
  EXPECT_EQ(execute(isCurrent).status, 1);
  std::filesystem::remove(header);
  EXPECT_EQ(execute(isCurrent).status, 1);
}

TEST_F(Translate, EveryFormOfAModuleGivesTheSameShader) {
  const std::string expected = translate(assembly);
  EXPECT_THAT(expected, HasSubstr("4321"));
  std::string binary = binaryModule();
  EXPECT_EQ(translate(binary), expected);
  for (auto word = binary.begin(); word != binary.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(translate(binary), expected);
  EXPECT_EQ(translate("\xef\xbb\xbf" + replaced(assembly, "\n", "\r\n")), expected);
  EXPECT_EQ(translate("\xef\xbb\xbf// caf\xe9\r\n" + replaced(scale, "\n", "\r\n")), translate(scale));
}

TEST_F(Translate, PassesBuildOptionsOn) {
  file("sum.h", "#define SUM (A + B + C + __OPENCL_C_VERSION__)");
  EXPECT_THAT(translate("#include <sum.h>\nkernel void k(global int* p) { *p = SUM; }",
                        {"-DA=7000", "-D", "B=(10, 20)", "-cl-std=CL3.0", "-D", "C", "-I", folder.path(),
                         "-w", "-g", "--emit", "spvasm"}),
              HasSubstr(" 7321\n"));
}

TEST_F(Translate, SeveralKernelsNeedAChoiceOrAPattern) {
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

TEST_F(Translate, AKernelsNameStaysText) {
  const std::string module = replaced(assembly, R"("k")", R"("../a \"b\"")");
  EXPECT_EQ(json::parse(translate(module, {"-o", "/dev/null", "--reflect", "-"}))["kernel"], R"(../a "b")");
  EXPECT_THAT(scoria({"translate", "-", "-o", folder / "{kernel}"}, module).err,
              HasSubstr("cannot be part of a file name"));
}

TEST_F(Translate, BadInputGetsOneLineAndReplacesNothing) {
  const std::string good = file("good.cl", scale);
  const std::pair<Words, std::string> cases[] = {
      {{folder / "absent.cl"}, "absent.cl: No such file"},
      {{folder.path()}, "Is a directory"},
      {{file("empty.cl", "")}, "it is empty"},
      {{file("none.cl", "int f(void) { return 1; }")}, "it has no kernel"},
      {{file("shader.comp", "#version 460\nvoid main() {}")}, "not an OpenCL C program"},
      {{file("text.spv", scale)}, "magic number"},
      {{file("picture.png", {"\x89PNG\r\n\0\0", 8})}, "neither SPIR-V nor UTF-8 text"},
      {{file("odd.spv", binaryModule().substr(0, 41))}, "cut short"},
      {{file("short.spv", binaryModule().substr(0, 40))}, "short.spv: "},
      {{file("typo.spvasm", replaced(assembly, "OpReturn", "OpRetrun"))}, "line 15: "},
      {{file("narrow.spvasm", replaced(assembly, "Physical64", "Physical32"))}, "32-bit"},
      {{good, "-cl-faster"}, "-cl-faster"},
      {{good, "--emit", "ptx"}, "ptx"},
      {{good, "--target", "vulkan1.1"}, "'vulkan1.1' where it needs one of desktop, vulkan1.2"},
      {{good, "--target", "desktop,+wings"}, "'+wings'"},
      {{good, "--target", "desktop,"}, "+FEATURE"},
      {{good, "--target", "desktop,subgroup-size=48"}, "a power of two"},
      {{good, "--target", "desktop,push-constants=x"}, "a multiple of 4"},
      {{good, "--target", "desktop", "--device", "0"}, "excludes"},
      {{good, "--device", "no such device"}, "no usable Vulkan device matches"},
      {{file("a;b.cl", scale), "--depfile", folder / "a.d"}, "a depfile cannot name"},
      {{file("user.cl", "#include \"good.cl\""), "--reflect", good}, "it is the input"},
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
