// Short programs that would take very long or very much memory, and deep ones that would overflow a stack.

#include <gmock/gmock.h>
#include <pthread.h>

#include <functional>

#include "translator/frontend/compiler.hpp"
#include "translator/frontend/limits.hpp"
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
