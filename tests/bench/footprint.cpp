// What a platform costs the process that uses it, apart from time.

#include <chrono>
#include <cstdio>
#include <ctime>
#include <thread>

#include "tests/bench/bench.hpp"
#include "tests/support/process.hpp"

namespace scoria::bench {
namespace {

void printResident(const char* when) {
  constexpr std::string_view label = "VmRSS:";
  const std::string status = readFile("/proc/self/status");
  std::printf("resident, %-28s%8.1f MiB\n", when,
              std::stod(status.substr(status.find(label) + label.size())) / 1024);
}

}  // namespace

void printFootprint() {
  constexpr uint32_t launchesPerRound = 100'000;
  printResident("before OpenCL");
  Bench b(Effort::Once);
  const Kernel kernel = b.load("host", "increment");
  const Buffer counts = b.buffer(std::vector<uint32_t>(1));
  const Range one{{1}};
  b.launch(kernel, one, counts);
  expectAll(b, counts, 1);
  printResident("after a launch");

  uint32_t launches = 0;
  for (const uint32_t total : {launchesPerRound, 10 * launchesPerRound}) {
    for (; launches < total; ++launches) b.enqueue(kernel, one);
    expectAll(b, counts, 1 + total);
    printResident(("after " + std::to_string(total) + " more").c_str());
  }

  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::printf("%-38s%8.2f ms\n", "CPU time in an idle second",
              1e3 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}

}  // namespace scoria::bench
