// Differential testing: random kernels must give the same output on the first OpenCL platform, with and
// without optimisation, as on the host.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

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

/// The kernels that share a program, and so the cost of starting the compilers.
constexpr uint32_t batchSize = 16;

struct Fault {
  uint32_t seed;
  const char* options;
  std::string text;
};

class Tester {
 public:
  /// Of the kernels of `count` seeds, which `source` must hold. Nothing if the host cannot compile it.
  std::optional<std::vector<Fault>> findFaults(const std::string& source, uint32_t first, uint32_t count,
                                               std::span<const char* const> tried) const {
    const std::optional<HostProgram> reference = HostProgram::compile(source);
    if (!reference) return std::nullopt;
    std::vector<std::vector<uint32_t>> expected(count);
    for (uint32_t i = 0; i < count; ++i) expected[i] = reference->run(first + i);
    std::vector<Fault> faults;
    for (const char* options : tried) {
      test::Program program;
      for (uint32_t i = 0; i < count; ++i) {
        try {
          if (program == nullptr) program = session_.build(source, options);
          compare(program, first + i, expected[i]);
        } catch (const std::runtime_error& error) {
          faults.push_back({first + i, options, error.what()});
        }
      }
    }
    return faults;
  }

  /// Prints the faults too.
  std::vector<Fault> check(const std::string& source, uint32_t first, uint32_t count = 1) const {
    const std::optional<std::vector<Fault>> faults = findFaults(source, first, count, builds);
    if (!faults)
      throw std::runtime_error(
          fmt::format("clang-22 cannot compile the kernels from seed {} for the host", first));
    for (const Fault& fault : *faults)
      fmt::print(stderr, "seed {}, {}: {}\n", fault.seed, fault.options, fault.text);
    return *faults;
  }

  std::string reduce(uint32_t seed) const {
    const std::string source = generateKernel(seed);
    const std::vector<Fault> faults = check(source, seed);
    if (faults.empty()) throw std::runtime_error("the kernel does not fail");
    return reduceKernel(source, [&](const std::string& candidate) {
      const std::optional<std::vector<Fault>> left =
          findFaults(candidate, seed, 1, {&faults.front().options, 1});
      return left && !left->empty();
    });
  }

  /// Returns how many kernels failed.
  size_t run(uint32_t first, uint32_t count) const {
    std::set<uint32_t> failed;
    for (uint32_t done = 0, size = 0; done < count; done += size) {
      size = std::min(batchSize, count - done);
      std::string source;
      for (uint32_t i = 0; i < size; ++i) source += generateKernel(first + done + i);
      for (const Fault& fault : check(source, first + done, size)) failed.insert(fault.seed);
    }
    return failed.size();
  }

 private:
  /// Throws std::runtime_error unless the kernel runs and gives that output.
  void compare(cl_program program, uint32_t seed, const std::vector<uint32_t>& expected) const {
    const test::Kernel kernel = test::create(clCreateKernel, program, kernelName(seed).c_str());
    const test::Buffer output = session_.buffer(std::vector<uint32_t>(outputWords));
    session_.launch(kernel, {{size_t{groupSize} * groupCount}, {groupSize}}, output,
                    session_.buffer(generateInput(seed)), test::Local{scratchWords * sizeof(uint32_t)}, seed);
    const std::vector<uint32_t> actual = session_.read<uint32_t>(output);
    const auto [got, wanted] = std::ranges::mismatch(actual, expected);
    if (got != actual.end())
      throw std::runtime_error(
          fmt::format("word {} is {:#x}, not {:#x}", got - actual.begin(), *got, *wanted));
  }

  const test::Session session_;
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
  const Tester tester;
  if (is("check", 3)) return tester.check(test::readFile(words[2]), number(1)).empty() ? 0 : 1;
  if (is("reduce", 2)) {
    fmt::print("{}", tester.reduce(number(1)));
    return 0;
  }
  const size_t failures = tester.run(number(1), number(2));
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
