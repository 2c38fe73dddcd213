// Remainders, by long division of the significands.

typedef struct {
  real rest;
  int quotient;  ///< Its sign and its lowest seven bits.
} division;

/// The quotient is rounded to the nearest even integer, or else towards zero.
HELPER division divide_whole(real x, real y, bool toNearest) {
  x = flushed(x);
  if (!isfinite(x) || isnan(y) || counts_as_zero(y)) return (division){NAN, 0};
  const unpacked a = unpack(x);
  const unpacked b = unpack(y);
  if (counts_as_zero(x) || isinf(y) || a.exponent < b.exponent - 1) return (division){x, 0};
  const int exponent = min(a.exponent, b.exponent);
  const signed_word divisor = b.significand << (b.exponent - exponent);
  const real inverse = reciprocal(divisor);
  signed_word rest = a.significand;
  word quotient = 0;
  int left = a.exponent - exponent;
#pragma nounroll
  do {
    // So few bits are estimated well enough to leave less than the divisor, on one side of zero or the other.
    const int step = min(left, MANTISSA_BITS - 5);
    const word digits = (signed_word)rint(rest * power_of_two(step) * inverse);
    rest = ((word)rest << step) - digits * divisor;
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
  const real scaled = rest * power_of_two(unit >> 1) * power_of_two(unit - (unit >> 1));
  const int low = quotient & 127;
  return (division){flip_sign(scaled, sign_of(x)), sign_of(x) == sign_of(y) ? low : -low};
}

real NAME(fmod)(real x, real y) { return divide_whole(x, y, false).rest; }
real NAME(remainder)(real x, real y) { return divide_whole(x, y, true).rest; }

real NAME(remquo)(real x, real y, int* quotient) {
  const division result = divide_whole(x, y, true);
  *quotient = result.quotient;
  return result.rest;
}
