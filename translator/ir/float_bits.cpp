#include "translator/ir/float_bits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace scoria::ir {
namespace {

// Integer arithmetic, because the host program may have changed the thread's rounding or denormal mode.
struct Format {
  int fractionBits;
  int bias;
  uint64_t infinity() const { return static_cast<uint64_t>(2 * bias + 1) << fractionBits; }
};

Format formatOf(unsigned width) { return width == 16 ? Format{10, 15} : Format{23, 127}; }

}  // namespace

double floatFromBits(uint64_t bits, unsigned width) {
  if (width == 64) return std::bit_cast<double>(bits);
  const Format format = formatOf(width);
  const uint64_t magnitude = bits & ((uint64_t{1} << (width - 1)) - 1);
  const int exponent = static_cast<int>(magnitude >> format.fractionBits);
  const uint64_t hidden = uint64_t{1} << format.fractionBits;
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude == format.infinity()) {
    value = std::numeric_limits<double>::infinity();
  } else if (magnitude < format.infinity()) {
    const uint64_t significand = (magnitude & (hidden - 1)) | (exponent != 0 ? hidden : 0);
    value = std::ldexp(static_cast<double>(significand),
                       std::max(exponent, 1) - format.bias - format.fractionBits);
  }
  return magnitude == bits ? value : -value;
}

uint64_t floatToBits(double value, unsigned width) {
  const auto bits = std::bit_cast<uint64_t>(value);
  if (width == 64) return bits;
  const Format format = formatOf(width);
  const uint64_t sign = bits >> 63 << (width - 1);
  if (std::isnan(value)) return sign | format.infinity() | uint64_t{1} << (format.fractionBits - 1);

  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023 + format.bias;
  const int dropped = 52 - format.fractionBits + std::max(1 - exponent, 0);
  if (dropped > 53) return sign;
  const uint64_t significand = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
  const uint64_t rounded =
      (significand + (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  const uint64_t magnitude =
      (static_cast<uint64_t>(std::max(exponent, 1) - 1) << format.fractionBits) + rounded;
  return sign | std::min(magnitude, format.infinity());
}

}  // namespace scoria::ir
