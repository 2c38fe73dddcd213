// Short programs that would take very long or very much memory, and deep ones that would overflow a stack.

#include <gmock/gmock.h>
#include <pthread.h>

#include <functional>

#include "tests/support/spirv_cases.hpp"
#include "translator/frontend/compiler.hpp"
#include "translator/frontend/limits.hpp"
#include "translator/ir/budget.hpp"
#include "translator/program.hpp"

namespace scoria {
namespace {

using testing::HasSubstr;

/// `pattern` for each number from 1 to `count`: `@` is the number, and `$` the one before.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int number = 1; number <= count; ++number) {
    for (const char letter : pattern)
      text += letter == '@'   ? std::to_string(number)
              : letter == '$' ? std::to_string(number - 1)
                              : std::string(1, letter);
  }
  return text;
}

/// The build log, with the translator's error if it has one, or else the size of the shader.
struct Outcome {
  std::string log;
  size_t words = 0;
};

Outcome build(std::string source, std::vector<std::string> options = {}, bool checked = false) {
  const translator::Target target = translator::Target::desktop();
  const frontend::Result result = frontend::compile(
      {.source = std::move(source), .arguments = std::move(options), .target = target, .checked = checked});
  Outcome outcome{result.log};
  std::function<void()> translate = [&] {
    try {
      const translator::Input input{result.spirv};
      outcome.words =
          translator::Program({&input, 1}, {.checksBounds = checked}, target).translate(0).spirv.size();
    } catch (const translator::Error& error) {
      outcome.log += error.what();
    }
  };
  if (!result.ok) return outcome;
  // The least that the threads of common runtimes have.
  constexpr size_t stackBytes = 256 << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_t thread{};
  const auto run = [](void* work) -> void* {
    return (*static_cast<std::function<void()>*>(work))(), nullptr;
  };
  if (pthread_create(&thread, &attributes, run, &translate) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return outcome;
}

std::string kernelWith(const std::string& body) {
  return "kernel void k(volatile global int* p) {" + body + "}\n";
}

std::string callTree(const std::string& attribute, const std::string& calls, int depth) {
  const std::string head = "__attribute__((" + attribute + ")) void f";
  return head + "0(volatile global int* p) { ++*p; }\n" +
         repeated(head + "@(volatile global int* p) {" + calls + "}\n", depth) +
         kernelWith("f" + std::to_string(depth) + "(p);");
}

TEST(Limits, StopThePreprocessor) {
  const std::string doubling = repeated("#define M@ M$ M$\n", 50);
  EXPECT_THAT(build("#define M0 " + repeated("|1", 1000) + "\n" + doubling + "#if 1 M50\n#endif\n").log,
              HasSubstr("tokens in macro expansions exceeds the limit of 33554432 at <source>:52"));
  EXPECT_THAT(build("#if __INCLUDE_LEVEL__ < 50\n#include __FILE__\n#include __FILE__\n#endif\n").log,
              HasSubstr("the number of includes exceeds the limit"));
  EXPECT_THAT(build("#include \"/dev/zero\"\n").log, HasSubstr("cannot open file '/dev/zero'"));
  EXPECT_THAT(build(std::string(frontend::maxSourceBytes + 1, ' ')).log,
              HasSubstr("the size of the source exceeds"));
  EXPECT_NE(build(kernelWith("*p = 1;")).words, 0);
}

TEST(Limits, CapTheCompilersMemoryAndLog) {
  EXPECT_THAT(build("constant char table[] = {[0x7fffffff] = 1};").log,
              HasSubstr("out of memory, of which it takes at most 4 GiB"));
  const Outcome noisy = build(kernelWith(repeated("1;\n", 3000)));
  EXPECT_THAT(noisy.log, HasSubstr("1000 warnings generated"));
  EXPECT_NE(noisy.words, 0);
}

TEST(Limits, RefuseCallsThatMultiplyOrNest) {
  EXPECT_THAT(build(callTree("always_inline", "f$(p); f$(p);", 60)).log,
              HasSubstr("the code that always_inline adds"));
  EXPECT_THAT(build(callTree("noinline", "f$(p); f$(p);", 100)).log,
              HasSubstr("with its calls inlined, exceeds the limit"));
  EXPECT_THAT(build(callTree("noinline", "f$(p);", 1100)).log,
              HasSubstr("the depth of the calls from function 'f1024'"));
  EXPECT_NE(build(callTree("noinline", "f$(p);", 1000)).words, 0);
}

/// Why the module's first kernel cannot be translated in that memory; empty if it can.
std::string faultWithin(uint64_t bytes, const std::string& fragment) try {
  const std::vector<uint32_t> words = test::spirvWith(fragment);
  const translator::Input input{words};
  const ir::Budget budget(bytes);
  translator::Program({&input, 1}, {}, translator::Target::desktop()).translate(0);
  return "";
} catch (const translator::Error& error) {
  return error.what();
}

TEST(Limits, CapTheTranslatorsMemory) {
  constexpr uint64_t bytes = 8 << 20;
  const std::string aggregates =
      "%t0 = OpTypeStruct\n" + repeated("%t@ = OpTypeStruct %t$\n", 200) +
      "%many = OpConstant %uint 64\n%wide = OpTypeArray %t200 %many\n"
      "%pointer = OpTypePointer CrossWorkgroup %wide\n%p = OpBitcast %pointer %out0\n" +
      repeated("%v@ = OpLoad %wide %p\n", 50);
  const std::string names = "OpDecorate %group LinkageAttributes \"" + std::string(100'000, 'x') +
                            "\" Import\n%group = OpDecorationGroup\n" + "OpGroupDecorate %group" +
                            repeated(" %v@", 200) + "\n%pointer = OpTypePointer CrossWorkgroup %uint\n" +
                            repeated("%v@ = OpVariable %pointer CrossWorkgroup\n", 200);
  const std::string copies =
      "%length = OpConstant %uint 256\n%array = OpTypeArray %uint %length\n"
      "%pointer = OpTypePointer Function %array\n%own = OpVariable %pointer Function\n"
      "%p = OpBitcast %pointer %out0\n" +
      repeated("OpCopyMemory %own %p\n", 1000);
  for (const std::string& fragment :
       {aggregates, names, copies, repeated("OpEntryPoint Kernel %k \"k@\"\n", 10'000)})
    EXPECT_EQ(faultWithin(bytes, fragment),
              "the memory that the translator needs exceeds the limit of 8 MiB");
  EXPECT_EQ(faultWithin(bytes, "OpStore %out0 %n"), "");
}

TEST(Limits, RefuseManyKernelsThatEachReachMuch) {
  const std::string fragment = repeated("OpEntryPoint Kernel %k \"k@\"\n", 3000) +
                               "%pointer = OpTypePointer Workgroup %uint\n" +
                               repeated("%v@ = OpVariable %pointer Workgroup\nOpStore %v@ %n\n", 3000);
  EXPECT_THAT(faultWithin(ir::Budget::defaultBytes, fragment), HasSubstr("summed over the kernels, exceeds"));
}

TEST(Limits, BoundsPassThroughCallsTooLargeToInline) {
  const Outcome outcome = build(callTree("noinline", "f$(p + 1); f$(p + *p);", 14), {}, true);
  EXPECT_NE(outcome.words, 0) << outcome.log;
}

TEST(Limits, LeaveALoopRolledThatWouldGrowTooLarge) {
  const Outcome outcome =
      build(kernelWith(repeated("\n#pragma unroll 1000\nfor (int i@ = 0; i@ < 1000; ++i@)", 4) + "++*p;"));
  EXPECT_GT(outcome.words, 0) << outcome.log;
  EXPECT_LT(outcome.words, 100'000);
}

TEST(Limits, DeepProgramsNeedLittleStack) {
  for (const std::string& body : {repeated("if (p[@]) { ++*p;", 1000) + repeated("++*p; }", 1000),
                                  repeated("while (p[@]) { ++*p;", 150) + repeated("++*p; }", 150),
                                  "int x = *p;" + repeated("x = x * x + @;", 3000) + "*p = x;",
                                  "int x = *p;" + repeated("if (p[@]) { ++*p; x += @; }", 1000) + "*p = x;",
                                  "int a[4] = {*p}, *q = a;" + repeated("q += p[@];", 3000) + "*p = *q;"}) {
    const Outcome outcome = build(kernelWith(body), {"-cl-opt-disable"});
    EXPECT_NE(outcome.words, 0) << body.substr(0, 60) << outcome.log;
  }
  EXPECT_THAT(build("typedef int T0;" + repeated("typedef struct { T$ a; } T@;", 300) +
                    kernelWith("local T300 t; *p = ((local int*)&t)[*p]++;"))
                  .log,
              HasSubstr("the nesting of a type exceeds the limit"));
}

}  // namespace
}  // namespace scoria
