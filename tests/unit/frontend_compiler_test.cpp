#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <spirv-tools/libspirv.hpp>
#include <sstream>
#include <thread>

#include "tests/support/process.hpp"
#include "translator/frontend/compiler.hpp"
#include "translator/frontend/options.hpp"

namespace scoria::frontend {
namespace {

using test::children;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string storesValue = "kernel void k(global int* p) { *p = VALUE; }";

Request request(std::string source, std::string_view options = "") {
  return {.source = std::move(source),
          .arguments = parseOptions(options, Stage::Build).compilerArguments,
          .target = translator::Target::desktop()};
}

/// The text of the module, which must build and be valid.
std::string assembly(const Request& request) {
  const Result result = compile(request);
  EXPECT_TRUE(result.ok) << result.log;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_4);
  tools.SetMessageConsumer(
      [](auto, const char*, const auto&, const char* message) { ADD_FAILURE() << message; });
  std::string text;
  if (result.ok && tools.Validate(result.spirv)) tools.Disassemble(result.spirv, &text);
  return text;
}

std::string failureLog(const Request& request) {
  const Result result = compile(request);
  EXPECT_FALSE(result.ok);
  return result.log;
}

std::vector<std::vector<std::string>> rows(const std::string& name) {
  std::vector<std::vector<std::string>> table;
  std::istringstream file(test::readFile(SCORIA_SOURCE_DIR "/tests/data/" + name));
  file.ignore(1000, '\n');
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    table.emplace_back();
    for (std::string field; std::getline(fields, field, '\t');) table.back().push_back(field);
  }
  EXPECT_FALSE(table.empty());
  return table;
}

/// Every extension is on, since the front end writes them all.
Request unrestricted(const std::string& source, const std::string& options) {
  Request result =
      request("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + source, "-cl-std=CL3.0 " + options);
  result.arguments.emplace_back("-cl-ext=+all");
  return result;
}

TEST(Compiler, LanguageCornersAreValid) {
  for (const auto& row : rows("language-corners.tsv")) {
    SCOPED_TRACE(row[0]);
    for (const char* options : {"", "-cl-opt-disable"}) {
      EXPECT_THAT(assembly(unrestricted(row[1], options)),
                  AllOf(HasSubstr("OpEntryPoint"), Not(testing::ContainsRegex("\"_Z[^\"]*\" Import"))));
    }
  }
}

TEST(Compiler, SourceBecomesTheExpectedInstructions) {
  for (const auto& row : rows("frontend-instructions.tsv")) {
    SCOPED_TRACE(row[0]);
    const std::string text = assembly(unrestricted(row[2], row[1]));
    for (size_t i = 3; i < row.size(); ++i) {
      const bool absent = row[i].starts_with('!');
      EXPECT_NE(text.find(row[i].substr(absent)) != std::string::npos, absent) << row[i] << " in\n" << text;
    }
  }
}

TEST(Compiler, RecordsKernelSource) {
  EXPECT_THAT(
      assembly(request("typedef struct { char c; float4 v; } S;"
                       "__attribute__((reqd_work_group_size(1, 2, 3), vec_type_hint(uint4)))"
                       "kernel void k(const global uint* restrict p, S s) {}")),
      AllOf(HasSubstr("scoria.kernel\nk\nreqd_work_group_size(1,2,3) vec_type_hint(uint4)\n"
                      "p\nuint*\nrestrict const\nnone\ns\nS\n\nnone\n"),
            HasSubstr("LocalSize 1 2 3"), HasSubstr("ByVal"), HasSubstr("OpTypeArray %uchar %uint_32")));
}

TEST(Compiler, LogNamesTheCause) {
  EXPECT_THAT(failureLog(request("\n" + storesValue)),
              HasSubstr("<source>:2:37: error: use of undeclared identifier"));
  EXPECT_THAT(failureLog(request("kernel void k() { __asm__ volatile(\"nop\"); }")),
              HasSubstr("inline assembly"));
  EXPECT_THAT(failureLog(request("#include \"/dev/zero\"")), HasSubstr("/dev/zero"));
  Request noDoubles = request("kernel void k(global double* p) { *p = 1; }");
  noDoubles.target.set(translator::Feature::Float64, false);
  EXPECT_THAT(failureLog(noDoubles), HasSubstr("cl_khr_fp64"));
}

TEST(Compiler, ExtensionsApplyToEveryLanguageVersion) {
  for (const char* version : {"CL1.1", "CL1.2", "CL2.0", "CL3.0"}) {
    const std::string options = "-Werror -DVALUE=bit_reverse(cl_khr_extended_bit_ops<<30) -cl-std=";
    EXPECT_THAT(assembly(request(storesValue, options + version)), HasSubstr("%uint_2 ")) << version;
  }
}

TEST(Compiler, OpenClC2AndItsCppHaveSubGroupsAndEveryScope) {
  const std::string source = R"(
      kernel void k(global atomic_uint* p) {
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
        atomic_store_explicit(p, sub_group_reduce_add(get_sub_group_id()), memory_order_release,
                              memory_scope_all_svm_devices);
      })";
  for (const char* options : {"-cl-std=CL2.0", "-cl-std=CLC++"})
    EXPECT_THAT(assembly(request(source, options)), HasSubstr("OpGroupIAdd")) << options;
}

TEST(Compiler, WarningsFollowTheOptions) {
  const std::string source = "kernel void k(global int* p) { global float* q = p; *q = 1; }";
  const Result warned = compile(request(source));
  EXPECT_TRUE(warned.ok);
  EXPECT_THAT(warned.log, HasSubstr("warning: incompatible pointer types"));
  EXPECT_EQ(compile(request(source, "-w")).log, "");
  EXPECT_THAT(failureLog(request(source, "-Werror")), HasSubstr("error: incompatible pointer types"));
}

TEST(Compiler, EncodingOfTheSourceDoesNotMatter) {
  const Result clean = compile(request("#define VALUE \\\n 7\n" + storesValue + "\n"));
  ASSERT_TRUE(clean.ok);
  const std::string source = "\xEF\xBB\xBF// caf\xE9\r\n#define VALUE \\\r\n 7\r\n" + storesValue + '\0';
  EXPECT_EQ(compile(request(source, "-Werror")).spirv, clean.spirv);
}

TEST(Compiler, OnlySeparateModulesKeepExports) {
  Request source =
      request("int g(int); int f(int x) { return g(x); } constant int c = 1; kernel void k() {}");
  EXPECT_THAT(assembly(source), Not(HasSubstr("LinkageAttributes")));
  source.separate = true;
  EXPECT_THAT(assembly(source),
              AllOf(HasSubstr("\"f\" Export"), HasSubstr("\"c\" Export"), HasSubstr("\"g\" Import")));
}

TEST(Compiler, OptimisesKernelsButNotALargeLibraryBesideThem) {
  std::string library =
      "int sum(int n) { int s = 0; for (int i = 1; i <= n; ++i) s += i * i; return s; }\n"
      "int exported() { return sum(9); }\n";
  library += "int large(int x) {";
  for (int i = 0; i < 5000; ++i) library += "x = x * x + 1;";
  library += "return x; }\n";
  Request source = request(library + "kernel void k(global int* p) { *p = sum(10); }");
  source.separate = true;
  EXPECT_THAT(assembly(source),
              AllOf(HasSubstr("%uint_385"), Not(HasSubstr("%uint_285")), HasSubstr("\"sum\" Export")));
  source.source = library;
  EXPECT_THAT(assembly(source), HasSubstr("%uint_285"));
}

TEST(Compiler, EmbeddedHeadersComeFirst) {
  const test::ScratchFolder folder;
  test::writeFile(folder / "inner.h", "#define VALUE 11");
  Request source = request("#include <lib/outer.h>\n" + storesValue, "-I\"" + folder.path() + '"');
  source.headers = {
      {"lib/outer.h", "#include \"inner.h\""}, {"inner.h", "#define VALUE 22"}, {"inner.h", "#error"}};
  EXPECT_THAT(assembly(source), HasSubstr("%uint_22"));
}

TEST(Compiler, DependenciesNoticeChangedAndShadowingFiles) {
  const test::ScratchFolder folder;
  const std::filesystem::path previous = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  std::filesystem::create_directory("first");
  std::filesystem::create_directory("second");
  test::writeFile("second/value.h", "#define VALUE 11");
  const Request source = request("#include \"value.h\"\n" + storesValue, "-I absent -I first -I second");
  const auto changesAfter = [&](const char* path, const char* text) {
    const Result result = compile(source);
    EXPECT_TRUE(result.ok && result.repeatable && std::ranges::all_of(result.dependencies, isCurrent));
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    test::writeFile(path, text);
    return !std::ranges::all_of(result.dependencies, isCurrent);
  };
  EXPECT_FALSE(changesAfter("first/other.h", ""));
  EXPECT_TRUE(changesAfter("second/value.h", "#define VALUE 12"));
  EXPECT_TRUE(changesAfter("first/value.h", "#define VALUE 13"));
  EXPECT_TRUE(changesAfter("absent/value.h", "#define VALUE 14"));
  EXPECT_TRUE(changesAfter("./value.h", "#define VALUE 15"));
  EXPECT_THAT(assembly(source), HasSubstr("%uint_15"));
  std::filesystem::current_path(previous);

  EXPECT_TRUE(compile(request(storesValue, "-DVALUE=1")).dependencies.empty());
  EXPECT_FALSE(compile(request(storesValue, "-DVALUE=__TIME__[7]")).repeatable);
}

TEST(Helpers, ACrashCostsOneBuild) {
  const Result crashed = compile(request("#pragma clang __debug crash\n"));
  EXPECT_FALSE(crashed.ok || crashed.repeatable);
  EXPECT_THAT(crashed.log, HasSubstr("scoria-clc, was ended by a signal"));
  EXPECT_TRUE(compile(request(storesValue, "-DVALUE=1")).ok);
}

TEST(Helpers, OneThatNeverFinishesIsEnded) {
  std::string source = "constexpr int slow(int n) { for (int i = 0; i < 200000; ++i) n ^= i; return n; }\n";
  for (int n = 0; n < 10'000; ++n) source += "static_assert(slow(" + std::to_string(n) + ") >= 0);\n";
  warmUp();
  const size_t idle = children().size();
  const Result stuck = compile(request(source, "-cl-std=CLC++"), 1);
  EXPECT_FALSE(stuck.ok || stuck.repeatable);
  EXPECT_THAT(stuck.log, HasSubstr("did not finish within 1 s"));
  EXPECT_EQ(children().size(), idle - 1);
  EXPECT_TRUE(compile(request(storesValue, "-DVALUE=1")).ok);
}

TEST(Helpers, OneKilledWhileIdleIsReplacedAndReaped) {
  warmUp();
  const std::vector<pid_t> killed = children();
  ASSERT_FALSE(killed.empty());
  for (const pid_t child : killed) {
    kill(child, SIGKILL);
    siginfo_t ending;
    waitid(P_PID, child, &ending, WEXITED | WNOWAIT);
  }
  EXPECT_TRUE(compile(request(storesValue, "-DVALUE=1")).ok);
  EXPECT_THAT(children(), AllOf(testing::SizeIs(1), Not(testing::IsSubsetOf(killed))));
}

TEST(Helpers, OneThatIsStoppedIsEndedHoweverLongTheSource) {
  for (const size_t padding : {0, 4 << 20}) {
    warmUp();
    const std::vector<pid_t> stopped = children();
    for (const pid_t child : stopped) {
      kill(child, SIGSTOP);
      // Until then, another of its threads could still answer.
      ASSERT_EQ(waitpid(child, nullptr, WUNTRACED), child);
    }
    const Result stuck = compile(request(storesValue + std::string(padding, ' '), "-DVALUE=1"), 1);
    EXPECT_THAT(stuck.log, HasSubstr("did not finish within 1 s"));
    EXPECT_EQ(children().size(), stopped.size() - 1);
    for (const pid_t child : children()) kill(child, SIGCONT);
  }
}

TEST(Helpers, ServeThreadsAndForks) {
  const auto buildsOwnValue = [](int value) {
    const std::string number = std::to_string(value);
    return assembly(request(storesValue, "-DVALUE=" + number)).find("%uint_" + number) != std::string::npos;
  };
  const auto buildsMany = [&](int first) {
    return buildsOwnValue(first) && buildsOwnValue(first + 1) && buildsOwnValue(first + 2);
  };
  warmUp();
  const pid_t child = fork();
  if (child == 0) _exit(buildsMany(100) ? 0 : 1);
  std::vector<std::jthread> threads;
  for (const int first : {200, 300, 400})
    threads.emplace_back([&, first] { EXPECT_TRUE(buildsMany(first)); });
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace scoria::frontend
