// Remainders in single precision, by long division of the significands.

typedef struct {
  float rest;
  int quotient;  ///< Its sign and its lowest seven bits.
} division;

/// The quotient is rounded to the nearest even integer, or else towards zero.
HELPER division divide_whole(float x, float y, bool toNearest) {
  x = flushed(x);
  if (!isfinite(x) || isnan(y) || counts_as_zero(y)) return (division){NAN, 0};
  const unpacked a = unpack(x);
  const unpacked b = unpack(y);
  if (counts_as_zero(x) || isinf(y) || a.exponent < b.exponent - 1) return (division){x, 0};
  const int exponent = min(a.exponent, b.exponent);
  const int divisor = b.significand << (b.exponent - exponent);
  const float inverse = native_recip((float)divisor);
  int rest = a.significand;
  uint quotient = 0;
  int left = a.exponent - exponent;
#pragma nounroll
  do {
    // So few bits are estimated well enough to leave less than the divisor, on one side of zero or the other.
    const int step = min(left, 18);
    const uint digits = (int)rint(rest * power_of_two(step) * inverse);
    rest = ((uint)rest << step) - digits * divisor;
    quotient = (quotient << step) + digits;
    left -= step;
  } while (left != 0);
  if (rest < 0) {
    rest += divisor;
    --quotient;
  }
  if (toNearest && 2 * rest + (int)(quotient & 1) > divisor) {
    rest -= divisor;
    ++quotient;
  }
  const int unit = exponent - MANTISSA_BITS;
  const float scaled = rest * power_of_two(unit >> 1) * power_of_two(unit - (unit >> 1));
  const int low = quotient & 127;
  return (division){flip_sign(scaled, sign_of(x)), sign_of(x) == sign_of(y) ? low : -low};
}

float fmod_f32(float x, float y) { return divide_whole(x, y, false).rest; }
float remainder_f32(float x, float y) { return divide_whole(x, y, true).rest; }

float remquo_f32(float x, float y, int* quotient) {
  const division result = divide_whole(x, y, true);
  *quotient = result.quotient;
  return result.rest;
}
