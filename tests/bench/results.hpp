#pragma once

// One platform's figures, their text form, and the comparison of two platforms.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace scoria::bench {

/// Stands for a whole output, so that outputs from different processes can be compared.
struct Digest {
  double tolerance = 0;  ///< Relative to each value, or to values[0] where that is larger.
  std::vector<double> values;

  /// A hash: every bit counts.
  static Digest exact(std::span<const uint8_t> bytes);
  /// The mean magnitude, then the mean and one element of each of many blocks.
  template <class Real>
  static Digest approximate(const std::vector<Real>& output, double tolerance);

  bool agreesWith(const Digest& other) const;
};

struct Measurement {
  double seconds = 0;
  Digest digest;     ///< Empty in a row that checks its own result.
  double bytes = 0;  ///< When not zero, the row is shown as a rate.
};

struct RowResult {
  std::string name;
  std::string failure;  ///< Empty when the row ran.
  Measurement measurement;

  /// One line of a results file.
  std::string text() const;
};

struct Results {
  std::string platform;
  std::vector<RowResult> rows;

  /// Reads the lines tagged "platform" and "row". Any other is something that a driver printed.
  static Results parse(const std::string& text);
};

/// Prints the rows `names` for one platform, or for two side by side. Returns whether all ran and agree.
bool report(const std::vector<std::string>& names, const std::vector<Results>& platforms);

}  // namespace scoria::bench
