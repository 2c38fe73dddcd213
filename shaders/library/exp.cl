// Exponentials: a power of two, times a minimax polynomial of what is left.

/// x * 2^n, for x near 1 and `rounded` = n + ROUNDER. When n is out of range or NaN, x does not matter.
HELPER real scale_by(real x, real rounded) {
  const real n = rounded - ROUNDER;
  const real range = BIAS - 2;
  if (fabs(n) < range) return from_bits(bits_of(x) + (bits_of(rounded) << MANTISSA_BITS));
  const int whole = bits_of(rounded) - bits_of(ROUNDER);
  const real scaled = x * power_of_two(whole >> 1) * power_of_two(whole - (whole >> 1));
  return fabs(n) < 2 * range ? scaled : n < 0 ? 0 : n * INFINITY;
}

/// For |x| up to ln(2) / 2.
HELPER real exp_near_zero(real x) {
#if BITS == 32
  return POLYNOMIAL(x, 1, 1, 0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558aap-5f, 0x1.123988p-7f, 0x1.6a5414p-10f);
#else
  return POLYNOMIAL(x, 1, 1, 0x1.000000000000ap-1, 0x1.55555555555p-3, 0x1.55555555506a5p-5,
                    0x1.111111112639ap-7, 0x1.6c16c1847e4eap-10, 0x1.a01a01326bb85p-13, 0x1.a0199947bbafp-16,
                    0x1.71df13821062ap-19, 0x1.28ae147a7226bp-22, 0x1.ad9b5df84e319p-26);
#endif
}

/// For |x| up to 1/2.
HELPER real exp2_near_zero(real x) {
#if BITS == 32
  if (has_AccurateExp32()) return native_exp2(x);
  return POLYNOMIAL(x, 1, 0x1.62e43p-1f, 0x1.ebfbdap-3f, 0x1.c6af76p-5f, 0x1.3b2f36p-7f, 0x1.5f0b84p-10f,
                    0x1.4091fcp-13f);
#else
  return POLYNOMIAL(x, 1, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a1p-3, 0x1.c6b08d704a106p-5,
                    0x1.3b2ab6fba07aep-7, 0x1.5d87fe78a7aeep-10, 0x1.4309130dbf2c4p-13, 0x1.ffcbfc375d67cp-17,
                    0x1.62bfca05f397bp-20, 0x1.b52587aaef076p-24, 0x1.e617979267b54p-28,
                    0x1.e8d9f3df9ef82p-32);
#endif
}

real NAME(exp)(real x) {
#if BITS == 32
  if (has_AccurateExp32() && fuses()) {
    // What the product loses is so small that its exponential is 1 + lost.
    const float product = x * M_LOG2E_F;
    const float lost = mad(product, 0x1.05c61p-29f, mad(product, -0x1.62e43p-1f, x));
    const float rough = native_exp2(product);
    const float corrected = mad(rough, lost, rough);
    return isnan(corrected) ? rough : corrected;
  }
#endif
  const real rounded = mad(x, (real)M_LOG2E, ROUNDER);
  const real n = rounded - ROUNDER;
  return scale_by(exp_near_zero(mad(n, -LN2_LOW, mad(n, -LN2_HIGH, x))), rounded);
}

real NAME(exp2)(real x) {
#if BITS == 32
  if (has_AccurateExp32()) return native_exp2(x);
#endif
  const real rounded = x + ROUNDER;
  return scale_by(exp2_near_zero(x - (rounded - ROUNDER)), rounded);
}

real NAME(exp10)(real x) {
  const real rounded = mad(x, (real)(M_LN10 / M_LN2), ROUNDER);
  const real n = rounded - ROUNDER;
  return scale_by(exp_near_zero(mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, x)) * (real)M_LN10), rounded);
}
