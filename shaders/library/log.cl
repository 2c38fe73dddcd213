// Logarithms: the exponent, plus the logarithm of a mantissa near 1.

/// The number (1 + excess) * 2^exponent, with 1 + excess between sqrt(1/2) and sqrt(2).
typedef struct {
  real excess;
  real exponent;
} centred;

/// For a positive finite number that does not count as zero.
HELPER centred centre(real x) {
  int scaled = 0;
  if (keeps_denormals() && bits_of(x) < IMPLICIT_BIT) {
    scaled = MANTISSA_BITS;
    x *= power_of_two(scaled);
  }
  const uint top = bits_of(x) >> (BITS - 32);
  const int exponent =
      (int)(top - (uint)(bits_of((real)M_SQRT1_2) >> (BITS - 32))) >> (MANTISSA_BITS - (BITS - 32));
  return (centred){from_bits(bits_of(x) - ((word)exponent << MANTISSA_BITS)) - 1, exponent - scaled};
}

/// ln(1 + f) - f.
HELPER real log_correction(real f) {
#if BITS == 32
  return f * f *
         POLYNOMIAL(f, -0.5f, 0x1.555554p-2f, -0x1.000228p-2f, 0x1.99a02p-3f, -0x1.54721p-3f, 0x1.22d89ep-3f,
                    -0x1.0d861ap-3f, 0x1.05637ap-3f, -0x1.38c05ep-4f);
#else
  // ln(1 + f) = 2 atanh(s), and 2 s = f - f s.
  const real s = f * reciprocal(2 + f);
  const real series =
      POLYNOMIAL(s * s, 0x1.5555555555592p-1, 0x1.999999997ff35p-2, 0x1.24924941dfb7p-2, 0x1.c71c52154161ap-3,
                 0x1.74663cd95f737p-3, 0x1.39a1e77035507p-3, 0x1.2f03eb7c19864p-3);
  const real halfSquare = 0.5 * f * f;
  return mad(s, mad(s * s, series, halfSquare), -halfSquare);
#endif
}

HELPER real or_special_log(real x, real logarithm) {
  if (is_positive_finite(x)) return logarithm;
  return counts_as_zero(x) ? -INFINITY : x > 0 ? x : NAN;
}

real NAME(log)(real x) {
  const centred c = centre(x);
  return or_special_log(x, mad(c.exponent, (real)M_LN2, c.excess + log_correction(c.excess)));
}

real NAME(log2)(real x) {
  const centred c = centre(x);
  const real rest = log_correction(c.excess) * (real)M_LOG2E;
  return or_special_log(x, c.exponent + mad(c.excess, (real)M_LOG2E, rest));
}

real NAME(log10)(real x) {
  const centred c = centre(x);
  const real rest = mad(log_correction(c.excess), (real)M_LOG10E, c.exponent * LOG10_2_LOW);
  return or_special_log(x, mad(c.exponent, LOG10_2_HIGH, mad(c.excess, (real)M_LOG10E, rest)));
}

#if BITS == 32
float log1p_f32(float x) {
  const float sum = 1 + x;
  const centred c = centre(sum);
  const bool isNearOne = c.exponent == 0;
  const float f = isNearOne ? x : c.excess;
  const float lost = (x - (sum - 1)) * native_recip(fmin(sum, 0x1p126f));
  const float rest = log_correction(f);
  return or_special_log(
      sum, isNearOne ? f + rest : mad(c.exponent, LN2_HIGH, f + mad(c.exponent, LN2_LOW, rest + lost)));
}
#endif
