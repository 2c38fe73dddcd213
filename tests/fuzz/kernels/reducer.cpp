#include "tests/fuzz/kernels/reducer.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>
#include <vector>

namespace scoria::fuzz {
namespace {

using Lines = std::vector<std::string>;

std::string joined(const Lines& lines) { return std::accumulate(lines.begin(), lines.end(), std::string()); }

/// The end of the statement that starts at `first`, or `first` if none does.
size_t statementEnd(const Lines& lines, size_t first) {
  if (first == lines.size() || !lines[first].starts_with(' ') ||
      lines[first][lines[first].find_first_not_of(' ')] == '}')
    return first;
  ptrdiff_t open = 0;
  do {
    open += std::ranges::count(lines[first], '{') - std::ranges::count(lines[first], '}');
    ++first;
  } while (open > 0);
  return first;
}

}  // namespace

std::string reduceKernel(const std::string& source,
                         const std::function<bool(const std::string&)>& stillFails) {
  Lines lines;
  std::istringstream stream(source);
  for (std::string line; std::getline(stream, line);) lines.push_back(line + "\n");
  // From the end, so that uses go before what they use; in runs first, since most statements do not matter.
  for (const unsigned run : {8, 3, 1, 1}) {
    for (size_t first = lines.size(); first > run;) {
      first -= run;
      size_t end = first;
      for (unsigned i = 0; i < run; ++i) end = statementEnd(lines, end);
      if (end == first) continue;
      Lines fewer = lines;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(first), fewer.begin() + static_cast<ptrdiff_t>(end));
      if (stillFails(joined(fewer))) lines = std::move(fewer);
    }
  }
  return joined(lines);
}

}  // namespace scoria::fuzz
