#include "cli/check_summary.hpp"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <set>

namespace scoria::cli {

CheckSummary summarizeChecks(const std::string& path) {
  constexpr size_t mostListed = 20;
  std::map<std::string, std::set<std::string>> entries;
  std::ifstream file(path);
  for (std::string kind, rest; std::getline(file, kind, ' ') && std::getline(file, rest);)
    entries[kind].insert(rest);
  const size_t kernels = entries["kernel"].size();
  const std::set<std::string>& faults = entries["fault"];
  if (kernels == 0) return {"scoria: no kernel ran, so nothing was checked\n"};

  std::string text = fmt::format("scoria: checked {} kernel{}: ", kernels, kernels == 1 ? "" : "s");
  if (faults.empty()) return {text + "no access was out of bounds\n"};
  text += fmt::format("{} fault{}\n", faults.size(), faults.size() == 1 ? "" : "s");
  // The program may have hidden the reports themselves, as test runners do.
  auto fault = faults.begin();
  for (size_t listed = 0; listed < mostListed && fault != faults.end(); ++listed)
    text += "  " + *fault++ + "\n";
  return {fault == faults.end() ? text : text + "  ...\n", true};
}

}  // namespace scoria::cli
