// What a kernel leaves in its printf buffer. An input is a format, a line feed, a letter for the type of each
// argument, a line feed, and the bytes of the arguments and of any further records.

#include <algorithm>
#include <string_view>

#include "layer/base/serialize.hpp"
#include "layer/core/printf_format.hpp"
#include "tests/fuzz/target.hpp"

namespace {

using namespace scoria;
using translator::PrintfArgument;

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

PrintfArgument typeOf(unsigned char letter) {
  constexpr uint8_t lanes[] = {1, 2, 3, 4, 8, 16};
  return {static_cast<PrintfArgument::Kind>(letter / 24 % 3), static_cast<uint8_t>(1 << letter % 4),
          lanes[letter / 4 % 6]};
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // Text, so that a seed can point %s and further records at the format.
  constexpr uint64_t address = 0x3030303030303030;
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  const std::string_view format = takeLine(rest);
  const translator::ProgramData strings{.size = format.size() + 8, .bytes = {format.begin(), format.end()}};
  translator::PrintfCall call;
  for (const char letter : takeLine(rest)) call.push_back(typeOf(letter));
  std::vector<uint8_t> records = serialize(uint32_t{0}, address);
  records.insert(records.end(), rest.begin(), rest.end());

  const std::string text = core::formatPrintfRecords(records, {{&call, 1}, strings, address});
  if (call.empty() && format.find_first_of(std::string_view("%\0", 2)) == std::string_view::npos)
    fuzz::expect(text.starts_with(format), "plain text is printed as it is");
  return 0;
}
