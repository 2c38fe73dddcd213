#include "layer/core/printf_format.hpp"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string_view>

#include "layer/base/opencl.hpp"

#include <CL/cl_half.h>

#include "layer/base/default_arithmetic.hpp"

namespace scoria::core {
namespace {

using translator::PrintfArgument;

constexpr size_t recordHeaderBytes = sizeof(uint32_t) + sizeof(uint64_t);
/// Larger widths and precisions are cut to this, so that a short format cannot ask for gigabytes.
constexpr int largestField = 4095;

/// %[flags][width][.precision][vector][length]specifier
struct Conversion {
  std::string flags;
  int width = 0;
  int precision = -1;
  int lanes = 1;
  unsigned lengthBytes = sizeof(uint64_t);
  char specifier = 0;
};

uint64_t load(std::span<const uint8_t> bytes) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

size_t sizeOf(const PrintfArgument& argument) { return (argument.laneBytes * argument.lanes + 3U) & ~3U; }

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view takeAnyOf(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

int takeNumber(std::string_view& text) {
  int value = 0;
  for (const char digit : takeAnyOf(text, "0123456789")) {
    value = std::min(value * 10 + (digit - '0'), largestField);
  }
  return value;
}

/// Takes what follows a '%' off `text`.
std::optional<Conversion> takeConversion(std::string_view& text) {
  struct Length {
    std::string_view name;
    unsigned bytes;
  };
  constexpr Length lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8},
                                {"l", 8},  {"z", 8},  {"t", 8}, {"j", 8}};

  Conversion conversion;
  conversion.flags = takeAnyOf(text, "-+ #0");
  conversion.width = takeNumber(text);
  if (take(text, ".")) conversion.precision = takeNumber(text);
  if (take(text, "v")) conversion.lanes = takeNumber(text);
  for (const Length& length : lengths) {
    if (!take(text, length.name)) continue;
    conversion.lengthBytes = length.bytes;
    break;
  }
  if (text.find_first_of("diouxXfFeEgGaAcsp") != 0 || conversion.lanes == 0) return std::nullopt;
  conversion.specifier = text.front();
  text.remove_prefix(1);
  return conversion;
}

double toDouble(uint64_t bits, unsigned bytes) {
  if (bytes == sizeof(cl_half)) return cl_half_to_float(static_cast<cl_half>(bits));
  if (bytes == sizeof(float)) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

class Formatter {
 public:
  explicit Formatter(const PrintfSource& source) : source_(source) {}
  ~Formatter() { uselocale(hostLocale_); }

  void appendCall(uint64_t formatAddress, std::span<const PrintfArgument> arguments,
                  std::span<const uint8_t> values) {
    std::string_view format = stringAt(formatAddress);
    for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
      text_ += format.substr(0, percent);
      format.remove_prefix(percent + 1);
      std::string_view rest = format;
      const std::optional<Conversion> conversion = takeConversion(rest);
      if (!conversion || arguments.empty()) {
        text_ += '%';
        take(format, "%");
        continue;
      }
      appendArgument(*conversion, arguments.front(), values);
      values = values.subspan(sizeOf(arguments.front()));
      arguments = arguments.subspan(1);
      format = rest;
    }
    text_ += format;
  }

  std::string takeText() { return std::move(text_); }

 private:
  std::string_view stringAt(uint64_t address) const {
    const std::vector<uint8_t>& bytes = source_.data.bytes;
    const uint64_t offset = address - source_.dataAddress;
    if (address == 0) return "(null)";
    if (offset >= source_.data.size) return "(not a string literal)";
    if (offset >= bytes.size()) return "";
    const auto* start = reinterpret_cast<const char*>(bytes.data() + offset);
    return {start, strnlen(start, bytes.size() - offset)};
  }

  void appendArgument(const Conversion& conversion, const PrintfArgument& argument,
                      std::span<const uint8_t> value) {
    for (int lane = 0; lane < std::min<int>(conversion.lanes, argument.lanes); ++lane) {
      if (lane != 0) text_ += ',';
      appendLane(conversion, load(value.subspan(lane * argument.laneBytes, argument.laneBytes)),
                 argument.laneBytes);
    }
  }

  void appendLane(const Conversion& conversion, uint64_t bits, unsigned bytes) {
    const unsigned unusedBits = 64 - 8 * std::clamp(bytes, 1U, conversion.lengthBytes);
    switch (conversion.specifier) {
      case 'c': return appendPadded(conversion, std::string(1, static_cast<char>(bits)));
      case 's': return appendPadded(conversion, stringAt(bits).substr(0, conversion.precision));
      case 'p':
        return appendNumber({.flags = "#" + conversion.flags, .width = conversion.width, .specifier = 'x'},
                            "ll", static_cast<unsigned long long>(bits));
      case 'd':
      case 'i':
        return appendNumber(conversion, "ll", static_cast<long long>(bits << unusedBits) >> unusedBits);
      case 'o':
      case 'u':
      case 'x':
      case 'X':
        return appendNumber(conversion, "ll",
                            static_cast<unsigned long long>(bits << unusedBits >> unusedBits));
      default: return appendNumber(conversion, "", toDouble(bits, bytes));
    }
  }

  void appendPadded(const Conversion& conversion, std::string_view text) {
    const size_t padding = std::max<size_t>(conversion.width, text.size()) - text.size();
    const bool leftJustified = conversion.flags.find('-') != std::string::npos;
    text_.append(leftJustified ? 0 : padding, ' ').append(text).append(leftJustified ? padding : 0, ' ');
  }

  /// The C library sees only a format put together here, from checked parts, for a value of the right type.
  template <class Number>
  void appendNumber(const Conversion& conversion, const char* length, Number value) {
    const std::string format = '%' + conversion.flags + "*.*" + length + conversion.specifier;
    char digits[2 * largestField];
    const int size =
        std::snprintf(digits, sizeof digits, format.c_str(), conversion.width, conversion.precision, value);
    text_.append(digits, std::clamp<int>(size, 0, sizeof digits - 1));
  }

  /// A host's locale may have a decimal comma, which would be mistaken for the separator of lanes.
  static locale_t plainLocale() {
    static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }

  const PrintfSource& source_;
  const DefaultArithmetic arithmetic_;
  const locale_t hostLocale_ = uselocale(plainLocale());
  std::string text_;
};

}  // namespace

std::string formatPrintfRecords(std::span<const uint8_t> records, const PrintfSource& source) {
  Formatter formatter(source);
  while (records.size() >= recordHeaderBytes) {
    const uint64_t index = load(records.first(sizeof(uint32_t)));
    if (index >= source.calls.size()) break;
    size_t size = recordHeaderBytes;
    for (const PrintfArgument& argument : source.calls[index]) size += sizeOf(argument);
    if (size > records.size()) break;
    formatter.appendCall(load(records.subspan(sizeof(uint32_t))), source.calls[index],
                         records.subspan(recordHeaderBytes));
    records = records.subspan(size);
  }
  return formatter.takeText();
}

}  // namespace scoria::core
