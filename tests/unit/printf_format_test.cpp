#include "layer/core/printf_format.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstring>

namespace scoria::core {
namespace {

/// Writes records as a kernel does.
class Printf : public testing::Test {
 protected:
  static constexpr uint64_t base = 0x7000'0000'1000;

  uint64_t literal(std::string_view text) {
    const uint64_t address = base + data_.bytes.size();
    data_.bytes.insert(data_.bytes.end(), text.begin(), text.end());
    data_.bytes.push_back(0);
    data_.size = data_.bytes.size();
    return address;
  }

  template <class... Arguments>
  void record(std::string_view format, const Arguments&... arguments) {
    append(static_cast<uint32_t>(calls_.size()));
    append(literal(format));
    calls_.push_back({describe(arguments)...});
    (append(arguments), ...);
  }

  std::string text() const { return formatPrintfRecords(records_, {calls_, data_, base}); }

  template <class... Arguments>
  std::string print(std::string_view format, const Arguments&... arguments) {
    records_.clear();
    record(format, arguments...);
    return text();
  }

  template <class T>
  void append(const T& value) {
    const size_t start = records_.size();
    records_.resize(start + (sizeof value + 3) / 4 * 4);
    std::memcpy(&records_[start], &value, sizeof value);
  }

  std::vector<uint8_t> records_;

 private:
  template <class T>
  static translator::PrintfArgument describe(const T&) {
    return {.laneBytes = sizeof(T)};
  }
  template <class T, size_t lanes>
  static translator::PrintfArgument describe(const std::array<T, lanes>&) {
    return {.laneBytes = sizeof(T), .lanes = lanes};
  }

  translator::ProgramData data_;
  std::vector<translator::PrintfCall> calls_;
};

TEST_F(Printf, Integers) {
  EXPECT_EQ(print("%d|%5i|%-5d|%05d|%+.3d|% d", -1, 2, 3, -4, 5, 6), "-1|    2|3    |-0004|+005| 6");
  EXPECT_EQ(print("%u %#x %X %#o", -1, 255, 255, 8), "4294967295 0xff FF 010");
  EXPECT_EQ(print("%hhd %hhu %hd %hx", 0x180, -1, 0x18000, -1), "-128 255 -32768 ffff");
  EXPECT_EQ(print("%ld %lu %zu", INT64_MIN, UINT64_MAX, uint64_t{1} << 40),
            "-9223372036854775808 18446744073709551615 1099511627776");
}

TEST_F(Printf, Floats) {
  EXPECT_EQ(print("%f %.2e %g %8.3F|%a", 1.5F, 12345.678, 1e-5, 2.0F, 0.5),
            "1.500000 1.23e+04 1e-05    2.000|0x1p-1");
  EXPECT_EQ(print("%f %F %f", INFINITY, -INFINITY, NAN), "inf -INF nan");
}

TEST_F(Printf, Vectors) {
  EXPECT_EQ(print("%2.2v4hlf", std::array{1.0F, 2.0F, 3.0F, 4.5F}), "1.00,2.00,3.00,4.50");
  EXPECT_EQ(print("%v3hhd;%d", std::array<int8_t, 3>{-1, 2, -3}, 7), "-1,2,-3;7");
  EXPECT_EQ(print("%#v2hx %v2ld", std::array<uint16_t, 2>{0xfffa, 1}, std::array<int64_t, 2>{-1, 2}),
            "0xfffa,0x1 -1,2");
  EXPECT_EQ(print("%.1v2hf", std::array<uint16_t, 2>{0x3c00, 0xc100}), "1.0,-2.5");
}

TEST_F(Printf, Text) {
  EXPECT_EQ(print("100%% %c|%3c|%-3c|", 'a', 'b', 'c'), "100% a|  b|c  |");
  const uint64_t word = literal("%d%s");
  EXPECT_EQ(print("%s|%6s|%-6.2s|%.0s|", word, word, word, word), "%d%s|  %d%s|%d    ||");
  EXPECT_EQ(print("%p", uint64_t{0xabc0}), "0xabc0");
}

TEST_F(Printf, MalformedConversionsStayText) {
  EXPECT_EQ(print("%n %1$d %*d %v0d %q %", 1), "%n %1$d %*d %v0d %q %");
  EXPECT_EQ(print("%d %d %s", 1), "1 %d %s");
  EXPECT_EQ(print("%v16d", std::array{1, 2}), "1,2");
  EXPECT_EQ(print("%s %s", uint64_t{0}, uint64_t{12345}), "(null) (not a string literal)");
  EXPECT_EQ(print("%99999999999999d", 1).size(), 4095U);
  EXPECT_EQ(print("%.99999f", 1e308).size(), 309U + 1 + 4095);
}

TEST_F(Printf, StopsAtAnOverflowOrACutRecord) {
  record("a%d ", 1);
  record("b%d ", 2);
  EXPECT_EQ(text(), "a1 b2 ");
  records_.pop_back();
  EXPECT_EQ(text(), "a1 ");
  records_.push_back(0);
  append(translator::printfOverflow);
  record("c");
  EXPECT_EQ(text(), "a1 b2 ");
}

}  // namespace
}  // namespace scoria::core
