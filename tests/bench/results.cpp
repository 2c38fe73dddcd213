#include "tests/bench/results.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <sstream>

namespace scoria::bench {
namespace {

std::string figure(const RowResult& row) {
  if (!row.failure.empty()) return "failed";
  const auto& [seconds, digest, bytes] = row.measurement;
  char text[32];
  if (bytes > 0) {
    std::snprintf(text, sizeof text, "%.2f GB/s", bytes / seconds * 1e-9);
  } else if (seconds < 1e-3) {
    std::snprintf(text, sizeof text, "%.2f us  ", seconds * 1e6);
  } else {
    std::snprintf(text, sizeof text, "%.2f ms  ", seconds * 1e3);
  }
  return text;
}

RowResult find(const Results& results, const std::string& name) {
  const auto row = std::ranges::find(results.rows, name, &RowResult::name);
  return row != results.rows.end() ? *row : RowResult{name, "no result"};
}

void printMeans(const std::map<std::string, std::vector<double>>& ratiosByGroup) {
  for (const auto& [group, ratios] : ratiosByGroup) {
    double logSum = 0;
    for (const double ratio : ratios) logSum += std::log(ratio);
    std::printf("%-9s geometric mean %.2fx over %zu rows, from %.2fx to %.2fx\n", group.c_str(),
                std::exp(logSum / static_cast<double>(ratios.size())), ratios.size(),
                std::ranges::min(ratios), std::ranges::max(ratios));
  }
}

}  // namespace

Digest Digest::exact(std::span<const uint8_t> bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return {0, {static_cast<double>(hash >> 32), static_cast<double>(hash & 0xffffffff)}};
}

template <class Real>
Digest Digest::approximate(const std::vector<Real>& output, double tolerance) {
  const size_t blocks = std::min<size_t>(output.size(), 251);
  Digest digest{tolerance, {0}};
  for (size_t block = 0; block < blocks; ++block) {
    const size_t begin = block * output.size() / blocks;
    const size_t end = (block + 1) * output.size() / blocks;
    double sum = 0;
    double magnitude = 0;
    for (size_t i = begin; i < end; ++i) {
      sum += output[i];
      magnitude += std::abs(output[i]);
    }
    digest.values[0] += magnitude / static_cast<double>(output.size());
    digest.values.push_back(sum / static_cast<double>(end - begin));
    digest.values.push_back(output[begin]);
  }
  return digest;
}
template Digest Digest::approximate(const std::vector<float>&, double);
template Digest Digest::approximate(const std::vector<double>&, double);

bool Digest::agreesWith(const Digest& other) const {
  return std::ranges::equal(values, other.values, [&](double a, double b) {
    return std::isfinite(a) && std::abs(a - b) <= tolerance * std::max(std::abs(a), values[0]);
  });
}

std::string RowResult::text() const {
  std::ostringstream line;
  line.precision(17);
  line << "row\t" << name << '\t' << failure.substr(0, failure.find('\n')) << '\t' << measurement.seconds
       << ' ' << measurement.bytes << ' ' << measurement.digest.tolerance;
  for (const double value : measurement.digest.values) line << ' ' << value;
  return line.str();
}

Results Results::parse(const std::string& text) {
  Results results;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string tag;
    std::getline(fields, tag, '\t');
    if (tag == "platform") std::getline(fields, results.platform);
    if (tag != "row") continue;
    RowResult& row = results.rows.emplace_back();
    std::getline(fields, row.name, '\t');
    std::getline(fields, row.failure, '\t');
    fields >> row.measurement.seconds >> row.measurement.bytes >> row.measurement.digest.tolerance;
    for (std::string word; fields >> word;) row.measurement.digest.values.push_back(std::stod(word));
  }
  if (results.platform.empty()) throw std::runtime_error("there are no figures for one of the platforms");
  return results;
}

bool report(const std::vector<std::string>& names, const std::vector<Results>& platforms) {
  const bool paired = platforms.size() == 2;
  for (size_t i = 0; i < platforms.size(); ++i)
    std::printf("%c: %s\n", "AB"[i], platforms[i].platform.c_str());
  std::printf("\n%-30s%12s%s\n", "row", "A", paired ? "              B     A's speed" : "");

  bool allGood = true;
  std::map<std::string, std::vector<double>> ratiosByGroup;
  for (const std::string& name : names) {
    std::vector<Measurement> measured;
    std::string problem;
    std::printf("%-30s", name.c_str());
    for (const Results& platform : platforms) {
      const RowResult row = find(platform, name);
      std::printf("%15s", figure(row).c_str());
      measured.push_back(row.measurement);
      if (!row.failure.empty()) problem += "  " + row.failure;
    }
    if (paired && problem.empty() && !measured[0].digest.agreesWith(measured[1].digest)) {
      problem = "  RESULTS DIFFER";
    }
    if (paired && problem.empty()) {
      const double ratio = measured[1].seconds / measured[0].seconds;
      ratiosByGroup[name.substr(0, name.find('.'))].push_back(ratio);
      std::printf("%10.2fx", ratio);
    }
    std::printf("%s\n", problem.c_str());
    allGood &= problem.empty();
  }
  std::printf("\n");
  printMeans(ratiosByGroup);
  if (!allGood) std::printf("Some rows failed or differ; no mean counts them.\n");
  return allGood;
}

}  // namespace scoria::bench
