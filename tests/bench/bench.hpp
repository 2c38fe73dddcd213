#pragma once

// What a row of the benchmark is, and what it has to work with.

#include <cstdint>
#include <functional>
#include <map>

#include "tests/bench/results.hpp"
#include "tests/support/session.hpp"

namespace scoria::bench {

using namespace test;

/// Full suits a large GPU, and Quick a CPU. Once has Quick's sizes and repeats nothing: it only checks
/// results.
enum class Effort : uint8_t { Full, Quick, Once };

/// Seconds on a steady clock.
double now();

/// The text of kernels/NAME.cl.
std::string_view kernelSource(const std::string& name);

/// The same values on every run: integers below `limit` (0 for any), and floats in [low, high).
std::vector<uint32_t> randomWords(size_t count, uint32_t limit = 0, uint64_t seed = 1);
std::vector<float> randomFloats(size_t count, float low = 0, float high = 1, uint64_t seed = 1);

/// Throws unless every word of a buffer is as expected.
void expectAll(const Session& session, cl_mem buffer, uint32_t expected);

class Bench : public Session {
 public:
  explicit Bench(Effort effort) : effort_(effort) {}

  size_t size(size_t full, size_t quick) const { return effort_ == Effort::Full ? full : quick; }

  /// A kernel of kernels/FILE.cl, built with no options.
  Kernel load(const std::string& file, const char* name);

  void write(cl_mem memory, size_t bytes, const void* data, cl_bool blocking = CL_TRUE) const;
  void readInto(cl_mem memory, size_t bytes, void* data) const;
  void zero(cl_mem memory) const;

  /// The median of several values of `sample`.
  double median(const std::function<double()>& sample) const;

  /// Seconds for each `step`, in batches that last some milliseconds and end with clFinish.
  double time(const std::function<void()>& step) const;

 private:
  Effort effort_;
  std::map<std::string, Program> programs_;
};

struct Row {
  std::string name;  ///< Its group, a dot, and the rest.
  std::function<Measurement(Bench&)> measure;
};

std::vector<Row> hostRows();
std::vector<Row> callRows();
std::vector<Row> replayRows();
std::vector<Row> transferRows(Effort effort);
std::vector<Row> floatKernelRows();
std::vector<Row> integerKernelRows();
std::vector<Row> applicationKernelRows();

/// Seconds that `what` takes in this process, which must not have used OpenCL yet. Host rows start such
/// processes with `--probe WHAT`.
double probe(const std::string& what);

/// Prints the memory and the idle time that the first platform takes in this process.
void printFootprint();

}  // namespace scoria::bench
