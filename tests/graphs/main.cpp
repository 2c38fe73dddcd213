// Runs random command graphs on the first OpenCL platform, against a sequential model. See docs/testing.md.

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "tests/graphs/graph.hpp"
#include "tests/graphs/strict_device.hpp"

namespace {

using namespace scoria::test;

constexpr char usage[] = R"(usage: command-graphs FIRST_SEED COUNT [OPTION...]
  --all-devices   one context of all the platform's devices
  --strict        on a device that is as late, and as far out of order, as Vulkan allows
  --incoherent    the same, with no coherent memory
  --drop N        the same, ignoring one barrier in N; succeeds if that makes a graph fail
)";

struct Arguments {
  uint64_t first = 0;
  uint64_t count = 0;
  bool allDevices = false;
  bool isStrict = false;
  strict::Options options;
};

std::optional<Arguments> parse(int count, char** words) {
  if (count < 3) return std::nullopt;
  Arguments arguments{std::strtoull(words[1], nullptr, 10), std::strtoull(words[2], nullptr, 10)};
  for (int i = 3; i < count; ++i) {
    const std::string_view word = words[i];
    (word == "--all-devices" ? arguments.allDevices : arguments.isStrict) = true;
    if (word == "--incoherent") {
      arguments.options.incoherent = true;
    } else if (word == "--drop" && i + 1 < count) {
      arguments.options.dropOneIn = std::strtoul(words[++i], nullptr, 10);
    } else if (word != "--all-devices" && word != "--strict") {
      return std::nullopt;
    }
  }
  if (arguments.count == 0 || (arguments.allDevices && arguments.isStrict)) return std::nullopt;
  return arguments;
}

bool run(const Arguments& arguments) {
  if (arguments.isStrict) strict::enable(arguments.options);
  const Stage stage(arguments.allDevices);
  const bool drops = arguments.options.dropOneIn != 0;
  uint64_t failed = 0, harmed = 0;
  for (uint64_t seed = arguments.first; seed < arguments.first + arguments.count; ++seed) {
    const uint64_t droppedBefore = strict::counts().dropped;
    std::string story;
    try {
      runGraph(stage, seed, story);
    } catch (const std::runtime_error& error) {
      if (!drops)
        std::printf("%sseed %" PRIu64 ": %s\n", failed == 0 ? story.c_str() : "", seed, error.what());
      ++failed;
    }
    harmed += strict::counts().dropped != droppedBefore;
  }
  std::printf("%" PRIu64 " of %" PRIu64 " graphs failed, on %zu device(s)\n", failed, arguments.count,
              stage.devices.size());
  if (!arguments.isStrict) return failed == 0;
  const strict::Counts counts = strict::counts();
  std::printf("%" PRIu64 " of %" PRIu64 " Vulkan commands overtook another; %" PRIu64 " of %" PRIu64
              " barriers were dropped, in %" PRIu64 " graphs\n",
              counts.overtakers, counts.commands, counts.dropped, counts.barriers, harmed);
  return counts.commands != 0 && (failed != 0) == drops;
}

}  // namespace

int main(int count, char** words) try {
  if (const std::optional<Arguments> arguments = parse(count, words)) return run(*arguments) ? 0 : 1;
  std::fputs(usage, stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "command-graphs: %s\n", error.what());
  return 1;
}
