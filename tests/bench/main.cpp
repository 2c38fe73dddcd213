// scoria-bench: times one OpenCL platform, or two side by side. Each runs in a process of its own.

#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "tests/bench/bench.hpp"
#include "tests/support/process.hpp"

namespace scoria::bench {
namespace {

constexpr const char* usage = R"(Usage: scoria-bench [OPTIONS] [A [B]]

Times the OpenCL platform A, or A beside B, and checks that their results agree. Each is an ICD library, or a
*.tsv file made with --record. With neither, it times the first platform that the environment offers.

  --only TEXT[,TEXT]  Only the rows whose names contain one of these
  --quick             Small sizes, for a CPU
  --once              Small sizes and no repeats: checks results, and its times mean little
  --record            Print the first platform's raw figures, to be compared later
  --footprint         Print one platform's memory over a million launches, and its CPU time when idle
  --list              Print the rows' names

Examples:
  scoria-bench build/lib/libscoria.so libnvidia-opencl.so.1
  scoria-bench --quick --only kernel.sgemm,launch build/lib/libscoria.so libpocl.so.2
  RUSTICL_ENABLE=zink scoria-bench --record > rusticl.tsv; scoria-bench build/lib/libscoria.so rusticl.tsv
)";

std::vector<Row> selectRows(Effort effort, const std::string& only) {
  std::vector<Row> rows;
  // Few platforms have command buffers, so their rows must be asked for.
  const std::vector<Row> optional = only == "." ? std::vector<Row>() : replayRows();
  for (const auto& group : {hostRows(), callRows(), optional, transferRows(effort), floatKernelRows(),
                            integerKernelRows(), applicationKernelRows()}) {
    std::ranges::copy_if(group, std::back_inserter(rows), [&](const Row& row) {
      std::istringstream parts(only);
      for (std::string part; std::getline(parts, part, ',');) {
        if (row.name.find(part) != std::string::npos) return true;
      }
      return false;
    });
  }
  if (rows.empty()) throw std::runtime_error("no row's name contains " + only + " (see --list)");
  return rows;
}

void record(Effort effort, const std::vector<Row>& rows) {
  Bench bench(effort);
  std::printf("platform\t%s, %s, driver %s\n",
              infoText(clGetPlatformInfo, bench.platform, CL_PLATFORM_NAME).c_str(),
              infoText(clGetDeviceInfo, bench.device, CL_DEVICE_NAME).c_str(),
              infoText(clGetDeviceInfo, bench.device, CL_DRIVER_VERSION).c_str());
  for (const Row& row : rows) {
    std::fflush(stdout);  // What is measured so far survives a crash.
    RowResult result{row.name};
    try {
      result.measurement = row.measure(bench);
    } catch (const std::exception& error) {
      result.failure = error.what();
    }
    std::puts(result.text().c_str());
  }
}

/// An empty `platform` leaves the choice to the environment.
void choose(const std::string& platform) {
  if (platform.empty()) return;
  setenv("OCL_ICD_VENDORS", platform.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", platform.c_str(), 1);
}

Results resultsOf(const std::string& platform, const std::vector<std::string>& recordCommand) {
  if (platform.ends_with(".tsv")) return Results::parse(readFile(platform));
  choose(platform);
  const Outcome outcome = execute(recordCommand);
  std::fputs(outcome.err.c_str(), stderr);
  if (outcome.out.empty()) throw std::runtime_error("cannot use the platform " + platform);
  Results results = Results::parse(outcome.out);
  if (outcome.status != 0)
    throw std::runtime_error(results.platform + " ended with status " + std::to_string(outcome.status) +
                             " after " + (results.rows.empty() ? "start-up" : results.rows.back().name));
  return results;
}

int run(int argc, char** argv) {
  static const option options[] = {{"only", required_argument, nullptr, 'o'},
                                   {"probe", required_argument, nullptr, 'p'},
                                   {"quick", no_argument, nullptr, 'q'},
                                   {"once", no_argument, nullptr, '1'},
                                   {"record", no_argument, nullptr, 'r'},
                                   {"list", no_argument, nullptr, 'l'},
                                   {"footprint", no_argument, nullptr, 'f'},
                                   {"help", no_argument, nullptr, 'h'},
                                   {}};
  Effort effort = Effort::Full;
  std::string only = ".";
  bool recording = false;
  bool listing = false;
  bool footprint = false;
  for (int flag = 0; (flag = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
    switch (flag) {
      case 'o': only = optarg; break;
      case 'q': effort = Effort::Quick; break;
      case '1': effort = Effort::Once; break;
      case 'r': recording = true; break;
      case 'l': listing = true; break;
      case 'p': std::printf("%.9f\n", probe(optarg)); return 0;
      case 'f': footprint = true; break;
      case 'h': std::fputs(usage, stdout); return 0;
      default: return 2;
    }
  }
  std::vector<std::string> platforms(argv + optind, argv + argc);
  const size_t mostPlatforms = footprint ? 1 : 2;
  if (platforms.size() > (recording ? 0 : mostPlatforms))
    throw std::runtime_error("too many platforms (see --help)");
  if (platforms.empty()) platforms.emplace_back();
  if (footprint) {
    choose(platforms.front());
    printFootprint();
    return 0;
  }

  const std::vector<Row> rows = selectRows(effort, only);
  if (recording) {
    record(effort, rows);
    return 0;
  }
  std::vector<std::string> names(rows.size());
  std::ranges::transform(rows, names.begin(), &Row::name);
  if (listing) {
    for (const std::string& name : names) std::puts(name.c_str());
    return 0;
  }

  std::vector<std::string> recordCommand(argv, argv + optind);
  recordCommand[0] = "/proc/self/exe";
  recordCommand.insert(recordCommand.begin() + 1, "--record");
  std::vector<Results> results;
  for (const std::string& platform : platforms) results.push_back(resultsOf(platform, recordCommand));
  return report(names, results) ? 0 : 1;
}

}  // namespace
}  // namespace scoria::bench

int main(int argc, char** argv) try {
  return scoria::bench::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "scoria-bench: %s\n", error.what());
  return 2;
}
