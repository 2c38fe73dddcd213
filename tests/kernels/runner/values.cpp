#include "tests/kernels/runner/values.hpp"

#include "tests/support/session.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <map>

namespace scoria::test {
namespace {

using Kind = Type::Kind;

size_t laneOffset(const Type& type, size_t lane) {
  return lane / type.lanes * type.size() + lane % type.lanes * type.laneBytes;
}

uint64_t parseLane(const Type& type, const std::string& word) {
  char* end = nullptr;
  uint64_t bits = 0;
  if (type.kind != Kind::Float) {
    bits = std::strtoull(word.c_str(), &end, word.find_first_of("xX") == std::string::npos ? 10 : 16);
  } else if (type.laneBytes == 4) {
    bits = std::bit_cast<uint32_t>(std::strtof(word.c_str(), &end));
  } else {
    const double value = std::strtod(word.c_str(), &end);
    bits = type.laneBytes == 8 ? std::bit_cast<uint64_t>(value) : cl_half_from_double(value, CL_HALF_RTE);
  }
  if (*end != '\0') throw std::runtime_error("not a number: " + word);
  return bits;
}

/// One lane's bits, and what they mean.
struct Lane {
  Lane(const Type& type, const uint8_t* bytes) : type(type) { std::memcpy(&bits, bytes, type.laneBytes); }

  uint64_t signBit() const { return uint64_t{1} << (8 * type.laneBytes - 1); }

  double real() const {
    if (type.laneBytes == 2) return cl_half_to_float(bits);
    return type.laneBytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                               : std::bit_cast<double>(bits);
  }

  /// An integer's value, or a float's place among the floats.
  __int128 rank() const {
    if (type.kind == Kind::Unsigned || !(bits & signBit())) return bits;
    const __int128 rest = bits & ~signBit();
    return type.kind == Kind::Float ? -rest : rest - signBit();
  }

  std::string text() const {
    if (type.kind == Kind::Unsigned) return std::to_string(bits);
    if (type.kind == Kind::Signed) return std::to_string(static_cast<int64_t>(rank()));
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.*g", type.laneBytes == 8 ? 17 : 9, real());
    return digits;
  }

  Type type;
  uint64_t bits = 0;
};

bool matches(const Lane& actual, const Lane& expected, const std::optional<Tolerance>& tolerance) {
  if (actual.bits == expected.bits) return true;
  const bool isFloat = actual.type.kind == Kind::Float;
  if (isFloat && !(std::isfinite(actual.real()) && std::isfinite(expected.real()))) {
    return std::isnan(actual.real()) && std::isnan(expected.real());
  }
  if (!tolerance) return false;
  const double distance = isFloat && !tolerance->inUlps
                              ? actual.real() - expected.real()
                              : static_cast<double>(actual.rank() - expected.rank());
  return std::abs(distance) <= tolerance->amount;
}

}  // namespace

Type parseType(const std::string& name) {
  static const std::map<std::string, Type> scalars = {
      {"char", {Kind::Signed, 1}},     {"uchar", {Kind::Unsigned, 1}}, {"short", {Kind::Signed, 2}},
      {"ushort", {Kind::Unsigned, 2}}, {"int", {Kind::Signed, 4}},     {"uint", {Kind::Unsigned, 4}},
      {"long", {Kind::Signed, 8}},     {"ulong", {Kind::Unsigned, 8}}, {"half", {Kind::Float, 2}},
      {"float", {Kind::Float, 4}},     {"double", {Kind::Float, 8}}};
  const size_t digits = name.find_first_of("123456789");
  const auto scalar = scalars.find(name.substr(0, digits));
  if (scalar == scalars.end()) throw std::runtime_error("unknown type: " + name);
  Type type = scalar->second;
  if (digits != std::string::npos) type.lanes = std::stoul(name.substr(digits));
  return type;
}

std::vector<uint8_t> encode(const Type& type, size_t count, std::span<const std::string> words) {
  if (words.empty()) throw std::runtime_error("no values");
  std::vector<uint8_t> bytes(count * type.size());
  for (size_t lane = 0; lane < count * type.lanes; ++lane) {
    const uint64_t bits = parseLane(type, words[lane % words.size()]);
    std::memcpy(&bytes[laneOffset(type, lane)], &bits, type.laneBytes);
  }
  return bytes;
}

std::string compare(const Type& type, std::span<const uint8_t> actual, std::span<const uint8_t> expected,
                    const std::optional<Tolerance>& tolerance) {
  constexpr size_t mostShown = 6;
  std::string report;
  size_t wrong = 0;
  for (size_t lane = 0; lane < expected.size() / type.size() * type.lanes; ++lane) {
    const Lane got(type, &actual[laneOffset(type, lane)]);
    const Lane wanted(type, &expected[laneOffset(type, lane)]);
    if (matches(got, wanted, tolerance) || ++wrong > mostShown) continue;
    report += "\n    lane " + std::to_string(lane) + " is " + got.text() + ", not " + wanted.text();
  }
  if (wrong > mostShown) report += "\n    and " + std::to_string(wrong - mostShown) + " more";
  return report;
}

}  // namespace scoria::test
