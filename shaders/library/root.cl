// Square roots, for devices whose own fall short of OpenCL's bounds or special values.

/// 1 / sqrt(x) within 2 ulp, for a positive normal x.
HELPER real reciprocal_root(real x) {
#if BITS == 32
  return native_rsqrt(x);
#else
  // x is mantissa * 4^n, with the mantissa between 1/2 and 2.
  const float mantissa = as_float((uint)(bits_of(x) >> 29) & 0xffffff | as_uint(0.5f));
  const int n = (int)(bits_of(x) >> (MANTISSA_BITS + 1)) - BIAS / 2;
  const real r = from_bits(bits_of(native_rsqrt(mantissa)) - ((word)n << MANTISSA_BITS));
  const real error = mad(-(x * r), r, 1);
  return mad(r * error, mad(error, 0.375, 0.5), r);
#endif
}

/// For all but the finite positive numbers.
HELPER real special_root(real x) { return counts_as_zero(x) ? from_bits(sign_of(x)) : x > 0 ? x : NAN; }

real NAME(rsqrt)(real x) {
  if (is_positive_normal(x)) return reciprocal_root(x);
  if (counts_as_zero(x)) return flip_sign(INFINITY, sign_of(x));
  if (keeps_denormals() && bits_of(x) < IMPLICIT_BIT) {
    return reciprocal_root(x * power_of_two(2 * MANTISSA_BITS)) * power_of_two(MANTISSA_BITS);
  }
  return x > 0 ? 0 : NAN;
}

#if BITS == 32
float sqrt_f32(float x) {
  const float r = native_rsqrt(x);
  const float rough = x * r;
  // The halved factor keeps the square from overflowing. Under 2^-100 the correction may be flushed.
  const float root = mad(mad(-rough, 0.5f * rough, 0.5f * x), r, rough);
  return is_positive_finite(x) ? (x < 0x1p-100f ? native_sqrt(x) : root) : special_root(x);
}
#endif

OUT_OF_LINE real NAME(sqrt_bit_by_bit)(real x) {
  if (counts_as_zero(x) || bits_of(x) >= INFINITY_BITS) return special_root(x);
  const unpacked parts = unpack(x);
  word rest = parts.significand << (2 + (parts.exponent & 1));
  word root = 0;
#pragma nounroll
  for (word bit = IMPLICIT_BIT << 2; bit != 0; bit >>= 1) {
    const word trial = 2 * root + bit;
    const bool fits = rest >= trial;
    root += fits ? bit : 0;
    rest = 2 * (fits ? rest - trial : rest);
  }
  return pack(0, root | (rest != 0), MANTISSA_BITS + 2, parts.exponent >> 1);
}

real NAME(exact_sqrt)(real x) {
  if (!fuses() || !is_moderate(x, PICK(76, 900)) || x < 0) return NAME(sqrt_bit_by_bit)(x);
  const real r = reciprocal_root(x);
  const real rough = x * r;
  const real root = fma(fma(-rough, rough, x), r / 2, rough);
  // Tuckerman's test: it is the nearest if root * below < x <= root * above.
  const real below = from_bits(bits_of(root) - 1);
  const real above = from_bits(bits_of(root) + 1);
  return fma(root, below, -x) >= 0 ? below : fma(root, above, -x) < 0 ? above : root;
}
