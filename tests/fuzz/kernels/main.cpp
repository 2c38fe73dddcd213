// Differential testing: random kernels must give the same output on the first OpenCL platform, with and
// without optimisation, as on the host.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/fuzz/kernels/generator.hpp"
#include "tests/fuzz/kernels/reducer.hpp"
#include "tests/fuzz/kernels/reference.hpp"
#include "tests/support/process.hpp"
#include "tests/support/session.hpp"

namespace scoria::fuzz {
namespace {

constexpr const char* usage = R"(usage: fuzz-kernels run FIRST COUNT   check the kernels of COUNT seeds
       fuzz-kernels print SEED        print a kernel
       fuzz-kernels reduce SEED       print a smaller kernel that fails in the same build
       fuzz-kernels check SEED FILE   check an edited kernel, on the seed's input
)";
constexpr const char* builds[] = {"-cl-std=CL3.0 -w", "-cl-std=CL3.0 -w -cl-opt-disable"};

class Trial {
 public:
  Trial(const test::Session& session, uint32_t seed) : session_(session), seed_(seed), input_(inputWords) {
    std::ranges::generate(input_, std::mt19937(seed));
  }

  /// Prints what went wrong, and returns the options of the first build that failed, or null.
  const char* check(const std::string& source) const {
    const std::optional<std::vector<uint32_t>> expected = runOnHost(source, input_, seed_);
    if (!expected)
      throw std::runtime_error(
          fmt::format("seed {}: clang-22 cannot compile the kernel for the host", seed_));
    const char* failed = nullptr;
    for (const char* options : builds) {
      const std::string fault = faultOf(source, options, *expected);
      if (fault.empty()) continue;
      fmt::print(stderr, "seed {}, {}: {}\n", seed_, options, fault);
      if (failed == nullptr) failed = options;
    }
    return failed;
  }

  std::string reduce(const std::string& source) const {
    const char* options = check(source);
    if (options == nullptr) throw std::runtime_error("the kernel does not fail");
    return reduceKernel(source, [&](const std::string& candidate) {
      const std::optional<std::vector<uint32_t>> expected = runOnHost(candidate, input_, seed_);
      return expected && !faultOf(candidate, options, *expected).empty();
    });
  }

 private:
  std::string faultOf(const std::string& source, const char* options,
                      const std::vector<uint32_t>& expected) const {
    try {
      const test::Buffer output = session_.buffer(std::vector<uint32_t>(outputWords));
      session_.launch(session_.kernel(source, "k", options), {{size_t{groupSize} * groupCount}, {groupSize}},
                      output, session_.buffer(input_), test::Local{scratchWords * sizeof(uint32_t)}, seed_);
      const std::vector<uint32_t> actual = session_.read<uint32_t>(output);
      const auto [got, wanted] = std::ranges::mismatch(actual, expected);
      if (got == actual.end()) return {};
      return fmt::format("word {} is {:#x}, not {:#x}", got - actual.begin(), *got, *wanted);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  const test::Session& session_;
  uint32_t seed_;
  std::vector<uint32_t> input_;
};

int run(const std::vector<std::string>& words) {
  const auto is = [&](const char* command, size_t count) {
    return words.size() == count && words[0] == command;
  };
  const auto number = [&](size_t index) { return static_cast<uint32_t>(std::stoul(words[index])); };
  if (is("print", 2)) {
    fmt::print("{}", generateKernel(number(1)));
    return 0;
  }
  if (!is("run", 3) && !is("reduce", 2) && !is("check", 3)) {
    fmt::print(stderr, usage);
    return 2;
  }
  const test::Session session;
  if (is("check", 3)) return Trial(session, number(1)).check(test::readFile(words[2])) == nullptr ? 0 : 1;
  if (is("reduce", 2)) {
    fmt::print("{}", Trial(session, number(1)).reduce(generateKernel(number(1))));
    return 0;
  }
  unsigned failures = 0;
  for (uint32_t seed = number(1); seed - number(1) < number(2); ++seed) {
    if (Trial(session, seed).check(generateKernel(seed)) != nullptr) ++failures;
  }
  fmt::print("{} of {} kernels failed\n", failures, number(2));
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace scoria::fuzz

int main(int count, char** arguments) {
  try {
    return scoria::fuzz::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "fuzz-kernels: {}\n", error.what());
    return 2;
  }
}
