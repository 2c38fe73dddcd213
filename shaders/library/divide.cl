// Correctly rounded division, for devices whose own is not.

/// 1 / y within 2.5 ulp, for a positive y that is well inside the normal range.
HELPER real reciprocal(real y) {
#if BITS == 32
  return native_recip(y);
#else
  const float mantissa = as_float((uint)(bits_of(y) >> 29) & 0x7fffff | as_uint(1.0f));
  const real r = from_bits(bits_of(native_recip(mantissa)) + bits_of(1) - (bits_of(y) & INFINITY_BITS));
  const real error = mad(-y, r, 1);
  return mad(r, mad(error, error, error), r);
#endif
}

OUT_OF_LINE real NAME(divide_bit_by_bit)(real x, real y) {
  const word sign = sign_of(x) ^ sign_of(y);
  if (!is_finite_nonzero(x) || !is_finite_nonzero(y)) {
    if (isnan(x) || isnan(y) || magnitude_of(x) == magnitude_of(y)) return NAN;
    return flip_sign(magnitude_of(x) > magnitude_of(y) ? INFINITY : 0, sign);
  }
  const unpacked dividend = unpack(x);
  const unpacked divisor = unpack(y);
  const int isSmaller = dividend.significand < divisor.significand;
  word rest = dividend.significand << isSmaller;
  word quotient = 0;
#pragma nounroll
  for (int i = 0; i < MANTISSA_BITS + 3; ++i) {
    const bool fits = rest >= divisor.significand;
    quotient = 2 * quotient + fits;
    rest = 2 * (fits ? rest - divisor.significand : rest);
  }
  return pack(sign, quotient | (rest != 0), MANTISSA_BITS + 2,
              dividend.exponent - divisor.exponent - isSmaller);
}

real NAME(exact_divide)(real x, real y) {
  const int range = PICK(50, 450);
  if (!fuses() || !is_moderate(x, range) || !is_moderate(y, range)) return NAME(divide_bit_by_bit)(x, y);
  const real a = fabs(x);
  const real b = fabs(y);
  const real r = reciprocal(b);
  const real rough = a * r;
  const real q = fma(fma(-b, rough, a), r, rough);
  // The quotient lies between q and a neighbour of it. The remainders are exact, and the smaller one wins.
  const real rest = fma(-b, q, a);
  const real neighbour = from_bits(bits_of(q) + (rest < 0 ? -1 : 1));
  return flip_sign(fabs(fma(-b, neighbour, a)) < fabs(rest) ? neighbour : q, sign_of(x) ^ sign_of(y));
}
