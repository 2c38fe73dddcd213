// Reading and changing a number's exponent.

int NAME(ilogb)(real x) {
  if (is_finite_nonzero(x)) return unpack(x).exponent;
  return magnitude_of(x) == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
}

real NAME(logb)(real x) {
  if (is_finite_nonzero(x)) return unpack(x).exponent;
  return magnitude_of(x) == 0 ? -INFINITY : fabs(x);
}

real NAME(frexp)(real x, int* exponent) {
  x = flushed(x);
  const unpacked parts = unpack(x);
  const real fraction = from_bits(sign_of(x) | bits_of(0.5f) | (parts.significand & MANTISSA_MASK));
  *exponent = is_finite_nonzero(x) ? parts.exponent + 1 : 0;
  return is_finite_nonzero(x) ? fraction : x;
}

real NAME(ldexp)(real x, int n) {
  if (n > -BIAS && n <= BIAS) return x * power_of_two(n);
  if (!is_finite_nonzero(flushed(x))) return flushed(x);
  const unpacked parts = unpack(x);
  return pack(sign_of(x), parts.significand, MANTISSA_BITS, parts.exponent + clamp(n, -4 * BIAS, 4 * BIAS));
}
