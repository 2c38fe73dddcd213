// Differential testing: random kernels must give the same output on the first OpenCL platform, with and
// without optimisation, as on the host.

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>
#include <span>
#include <sstream>

#include "tests/fuzz/kernels/generator.hpp"
#include "tests/fuzz/kernels/isolation.hpp"
#include "tests/fuzz/kernels/reducer.hpp"
#include "tests/fuzz/kernels/reference.hpp"
#include "tests/support/process.hpp"
#include "tests/support/session.hpp"

namespace scoria::fuzz {
namespace {

constexpr const char* usage = R"(usage: fuzz-kernels run FIRST COUNT      check the kernels of COUNT seeds
       fuzz-kernels results FIRST COUNT  print a digest of each one's output on the host
       fuzz-kernels print SEED           print a kernel
       fuzz-kernels reduce SEED          print a smaller kernel that fails in the same way
       fuzz-kernels check SEED FILE      check an edited kernel, on the seed's input
options, after those:
       --results FILE  take the host's outputs from what `results` printed, and need no clang
       --jobs N        run in N processes
       --seconds N     begin no more kernels after that time
       --timeout N     count a build or a launch of N seconds as a hang (250)
)";
constexpr const char* builds[] = {"-cl-std=CL3.0 -w", "-cl-std=CL3.0 -w -cl-opt-disable"};
unsigned timeoutSeconds = 0;

using Output = std::vector<uint32_t>;
using Digests = std::map<uint32_t, uint64_t>;

uint64_t digestOf(const Output& output) { return XXH64(output.data(), output.size() * sizeof(uint32_t), 0); }

struct Expected {
  Expected(Output output) : digest(digestOf(output)), words(std::move(output)) {}
  Expected(uint64_t known) : digest(known) {}

  uint64_t digest;
  Output words;  ///< If they are known.
};

std::string generateKernels(uint32_t first, uint32_t end) {
  std::string source;
  for (uint32_t seed = first; seed < end; ++seed) source += generateKernel(seed);
  return source;
}

HostProgram compileForHost(const std::string& source) {
  std::optional<HostProgram> program = HostProgram::compile(source);
  if (!program) throw std::runtime_error("clang-22 cannot compile the kernels for the host");
  return std::move(*program);
}

/// Its functions throw std::runtime_error if the platform refuses a kernel.
class Device {
 public:
  test::Program build(const std::string& source, const char* options) const {
    alarm(timeoutSeconds);
    return session_.build(source, options);
  }

  Output run(cl_program program, uint32_t seed) const {
    alarm(timeoutSeconds);
    const test::Kernel kernel = test::create(clCreateKernel, program, kernelName(seed).c_str());
    const test::Buffer output = session_.buffer(Output(outputWords));
    session_.launch(kernel, {{size_t{groupSize} * groupCount}, {groupSize}}, output,
                    session_.buffer(generateInput(seed)), test::Local{scratchWords * sizeof(uint32_t)}, seed);
    return session_.read<uint32_t>(output);
  }

 private:
  const test::Session session_;
};

/// Reports a difference.
bool matches(const Output& actual, const Expected& expected, uint32_t seed, const char* options) {
  if (digestOf(actual) == expected.digest) return true;
  const auto [got, wanted] = std::ranges::mismatch(actual, expected.words);
  fmt::print(stderr, "seed {}, {}: {}\n", seed, options,
             expected.words.empty()
                 ? "the output is wrong"
                 : fmt::format("word {} is {:#x}, not {:#x}", got - actual.begin(), *got, *wanted));
  return false;
}

/// Advances through the batch, whose kernels `source` must hold. With no digests it asks the host.
Status check(const Device& device, const std::string& source, Batch& batch, const Digests& digests,
             std::span<const char* const> tried = builds) {
  const std::optional<HostProgram> host =
      digests.empty() ? std::optional(compileForHost(source)) : std::nullopt;
  std::vector<test::Program> programs(tried.size());
  for (; batch.seed < batch.end; ++batch.seed) {
    const Expected expected = host ? Expected(host->run(batch.seed)) : Expected(digests.at(batch.seed));
    bool isRight = true;
    for (size_t i = 0; i < tried.size(); ++i) {
      try {
        if (programs[i] == nullptr) programs[i] = device.build(source, tried[i]);
        isRight &= matches(device.run(programs[i], batch.seed), expected, batch.seed, tried[i]);
      } catch (const std::runtime_error& error) {
        fmt::print(stderr, "seed {}, {}: {}\n", batch.seed, tried[i], error.what());
        return Refused;
      }
    }
    if (!isRight) ++batch.wrongResults;
  }
  return Passed;
}

Status checkOne(const std::string& source, uint32_t seed, const Digests& digests,
                std::span<const char* const> tried) {
  Batch batch{seed, seed + 1};
  const Status status = check(Device(), source, batch, digests, tried);
  return batch.wrongResults > 0 ? WrongResult : status;
}

/// Digests say nothing of a smaller kernel, so with them the other build is the reference.
std::string reduce(uint32_t seed, const Digests& digests, std::time_t deadline) {
  const std::string source = generateKernel(seed);
  for (size_t i = 0; i < std::size(builds); ++i) {
    const std::span tried(builds + i, 1);
    const int failure = isolated([&] { return checkOne(source, seed, digests, tried); });
    if (failure == Passed || failure == Unusable) continue;
    return reduceKernel(source, [&](const std::string& candidate) {
      return std::time(nullptr) < deadline &&
             failure == isolated([&] {
               if (std::freopen("/dev/null", "w", stderr) == nullptr) return Unusable;
               if (digests.empty()) return checkOne(candidate, seed, {}, tried);
               const Device device;
               const Output output = device.run(device.build(candidate, builds[i]), seed);
               return output == device.run(device.build(candidate, builds[1 - i]), seed) ? Passed
                                                                                         : WrongResult;
             });
    });
  }
  throw std::runtime_error("the kernel does not fail");
}

void printResults(uint32_t first, uint32_t end) {
  constexpr uint32_t together = 100;
  for (uint32_t seed = first; seed < end;) {
    const uint32_t last = std::min(seed + together, end);
    const HostProgram host = compileForHost(generateKernels(seed, last));
    for (; seed < last; ++seed) fmt::print("{} {}\n", seed, digestOf(host.run(seed)));
  }
}

Digests readResults(const std::string& path) {
  Digests digests;
  std::istringstream lines(test::readFile(path));
  for (uint32_t seed = 0; lines >> seed;) lines >> digests[seed];
  return digests;
}

int run(std::vector<std::string> words) {
  const auto option = [&](const char* name, std::string value) {
    const auto found = std::ranges::find(words, name);
    if (words.end() - found < 2) return value;
    value = found[1];
    words.erase(found, found + 2);
    return value;
  };
  const auto number = [](const std::string& word) { return static_cast<uint32_t>(std::stoul(word)); };
  const auto is = [&](const char* command, size_t count) {
    return words.size() == count && words[0] == command;
  };
  const uint32_t jobs = std::max(1U, number(option("--jobs", "1")));
  const std::time_t deadline = std::time(nullptr) + number(option("--seconds", "1000000000"));
  timeoutSeconds = number(option("--timeout", "250"));
  const std::string results = option("--results", "");
  const Digests digests = results.empty() ? Digests() : readResults(results);

  if (is("run", 3)) {
    const auto worker = [&](Batch& batch, const std::function<bool()>& refill) {
      const Device device;
      Status status = Passed;
      while (status == Passed && refill())
        status = check(device, generateKernels(batch.seed, batch.end), batch, digests);
      return status;
    };
    return soak({number(words[1]), number(words[2]), jobs, deadline}, worker) ? Passed : WrongResult;
  }
  if (is("check", 3)) return checkOne(test::readFile(words[2]), number(words[1]), digests, builds);
  if (is("results", 3)) {
    printResults(number(words[1]), number(words[1]) + number(words[2]));
  } else if (is("print", 2)) {
    fmt::print("{}", generateKernel(number(words[1])));
  } else if (is("reduce", 2)) {
    fmt::print("{}", reduce(number(words[1]), digests, deadline));
  } else {
    fmt::print(stderr, usage);
    return Unusable;
  }
  return Passed;
}

}  // namespace
}  // namespace scoria::fuzz

int main(int count, char** arguments) {
  try {
    return scoria::fuzz::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "fuzz-kernels: {}\n", error.what());
    return scoria::fuzz::Unusable;
  }
}
