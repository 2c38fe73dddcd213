#include "cli/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

namespace scoria::cli {
namespace {

using Json = nlohmann::json;

constexpr const char* categories[] = {"start", "build", "transfer", "kernel", "wait"};
constexpr size_t mostRowsInCategory = 10;

struct Total {
  uint64_t count = 0;
  double microseconds = 0;
  uint64_t bytes = 0;

  void add(const Total& other) {
    count += other.count;
    microseconds += other.microseconds;
    bytes += other.bytes;
  }
};

using TotalsByName = std::map<std::string, Total>;

/// A kernel's name may hold anything, and must not steer the terminal.
std::string printable(const std::string& name) {
  const std::string quoted = Json(name).dump(-1, ' ', true);
  return quoted.substr(1, quoted.size() - 2);
}

std::string row(const Total& total, const std::string& name) {
  const std::string rate =
      total.bytes != 0 && total.microseconds > 0
          ? fmt::format("{:.2f}", static_cast<double>(total.bytes) / total.microseconds / 1000)
          : "";
  return fmt::format("{:>12.3f} {:>9} {:>12.1f} {:>8}  {}\n", total.microseconds / 1000, total.count,
                     total.microseconds / static_cast<double>(total.count), rate, name);
}

std::string section(const std::string& category, const TotalsByName& totals) {
  std::vector<std::pair<std::string, Total>> rows(totals.begin(), totals.end());
  std::ranges::sort(rows, std::greater(), [](const auto& entry) { return entry.second.microseconds; });
  Total all;
  Total rest;
  std::string text;
  for (size_t i = 0; i < rows.size(); ++i) {
    all.add(rows[i].second);
    if (i < mostRowsInCategory) {
      text += row(rows[i].second, "  " + printable(rows[i].first));
    } else {
      rest.add(rows[i].second);
    }
  }
  if (rest.count != 0) text += row(rest, fmt::format("  and {} more", rows.size() - mostRowsInCategory));
  all.bytes = 0;
  return row(all, category) + text;
}

std::string summarize(const std::map<std::string, TotalsByName>& totals) {
  if (totals.empty()) return "scoria: the command did not use OpenCL\n";
  std::string text = fmt::format("{:>12} {:>9} {:>12} {:>8}\n", "total, ms", "count", "mean, us", "GB/s");
  for (const char* category : categories) {
    if (totals.contains(category)) text += section(category, totals.at(category));
  }
  return text;
}

}  // namespace

Timeline readTimeline(const std::string& path, bool wantsJson) {
  std::map<std::string, TotalsByName> totals;
  Timeline timeline{.json = R"({"traceEvents": [)"};
  const char* separator = "\n";
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.ends_with(',')) continue;
    line.pop_back();
    const Json event = Json::parse(line, nullptr, false);
    if (!event.is_object()) continue;
    if (wantsJson) timeline.json.append(std::exchange(separator, ",\n")).append(line);
    if (!event.contains("dur")) continue;
    const uint64_t bytes = event.contains("args") ? event["args"].value("bytes", uint64_t{0}) : 0;
    totals[event.at("cat")][event.at("name")].add({1, event["dur"], bytes});
  }
  timeline.json += "\n]}\n";
  timeline.summary = summarize(totals);
  return timeline;
}

}  // namespace scoria::cli
