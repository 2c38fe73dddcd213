// Fused multiply-add, for devices that round the product.

/// Into halves whose products are exact.
HELPER pair split(real x) {
  const word unit = (word)1 << (MANTISSA_BITS / 2 + 1);
  const real high = from_bits((bits_of(x) + unit / 2) & -unit);
  return (pair){high, x - high};
}

HELPER pair exact_product(real a, real b) {
  const pair x = split(a);
  const pair y = split(b);
  const real product = a * b;
  return (pair){product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

/// An inexact sum gets an odd last bit, so that rounding it again to fewer bits rounds the true sum.
HELPER real sum_rounded_to_odd(real a, real b) {
  const pair sum = exact_sum(a, b);
  const word truncated = bits_of(sum.high) - (sign_of(sum.high) != sign_of(sum.low));
  return islessgreater(sum.low, 0) ? from_bits(truncated | 1) : sum.high;
}

#if BITS == 32
/// The product of two halves fits in a float.
float fma_of_halves_f32(float a, float b, float c) { return sum_rounded_to_odd(a * b, c); }

/// The product of two floats fits in a double, and the sum is rounded to odd.
HELPER float fma_in_doubles(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double cPart = sum - product;
  const double lost = (product - (sum - cPart)) + (c - cPart);
  // Neither factor is below 2^-298, so this is zero only if the sum is exact.
  const double direction = sum * lost;
  const ulong truncated = as_ulong(sum) - (direction < 0);
  return islessgreater(direction, 0) ? as_double(truncated | 1) : sum;
}
#endif

/// What `fma` means in the library itself: exact whenever the result is representable.
real NAME(almost_fma)(real a, real b, real c) {
#if BITS == 32
  if (has_Float64()) return (double)a * b + c;
#endif
  const pair product = exact_product(a, b);
  const pair sum = exact_sum(product.high, c);
  const real rest = sum.low + product.low;
  return is_finite_nonzero(rest) ? sum.high + rest : sum.high;
}

/// The last bit stands for all that is shifted out.
HELPER double_word shift_right_sticky(double_word x, int count) {
  count = min(count, 2 * BITS - 1);
  const double_word kept = x >> count;
  return kept | (kept << count != x);
}

OUT_OF_LINE real NAME(fma_in_integers)(real a, real b, real c) {
  const word productSign = sign_of(a) ^ sign_of(b);
  if (!is_finite_nonzero(a) || !is_finite_nonzero(b)) {
    // Lavapipe leaves out the addition where it finds that c is zero.
    const real sum = a * b + c;
    return magnitude_of(sum) == 0 ? from_bits(productSign & sign_of(c)) : sum;
  }
  if (!is_finite_nonzero(c)) return magnitude_of(c) == 0 ? a * b : c;
  const unpacked x = unpack(a);
  const unpacked y = unpack(b);
  const unpacked z = unpack(c);
  // Both terms get the greater exponent, with the point after bit `point`.
  const int point = 2 * BITS - 4;
  const int exponent = max(x.exponent + y.exponent, z.exponent);
  const double_word product =
      shift_right_sticky((double_word)x.significand * y.significand << (point - 2 * MANTISSA_BITS),
                         exponent - x.exponent - y.exponent);
  const double_word addend =
      shift_right_sticky((double_word)z.significand << (point - MANTISSA_BITS), exponent - z.exponent);

  const double_word difference = product > addend ? product - addend : addend - product;
  const double_word sum = productSign == sign_of(c) ? product + addend : difference;
  if (sum == 0) return 0;
  const word upper = sum >> BITS;
  const int zeros = upper != 0 ? clz(upper) : BITS + clz((word)sum);
  return pack(product > addend ? productSign : sign_of(c), shift_right_sticky(sum << zeros, BITS + 1),
              BITS - 2, exponent + 2 * BITS - 1 - zeros - point);
}

/// Boldo and Melquiond's emulation, where nothing in it can overflow or underflow.
real NAME(fma)(real a, real b, real c) {
#if BITS == 32
  if (has_Float64()) return fma_in_doubles(a, b, c);
#endif
  const int range = PICK(36, 450);
  if (!is_moderate(a, range) || !is_moderate(b, range) ||
      !(is_moderate(c, 2 * range) || magnitude_of(c) == 0)) {
    return NAME(fma_in_integers)(a, b, c);
  }
  const pair product = exact_product(a, b);
  const pair sum = exact_sum(product.high, c);
  return sum.high + sum_rounded_to_odd(sum.low, product.low);
}
