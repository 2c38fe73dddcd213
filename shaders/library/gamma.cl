// The gamma function, by its recurrence from the interval around 1.

/// 1 / gamma(1 + t), for |t| up to 1/2.
HELPER real reciprocal_gamma(real t) {
#if BITS == 32
  return POLYNOMIAL(t, 1, 0x1.2788dp-1f, -0x1.4fcf44p-1f, -0x1.58182cp-5f, 0x1.5513f4p-3f, -0x1.598582p-5f,
                    -0x1.3c4968p-7f, 0x1.d16bb6p-8f, -0x1.1558cp-10f);
#else
  return POLYNOMIAL(t, 1, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa26p-1, -0x1.5815e8fa271b4p-5,
                    0x1.5512320b4336ep-3, -0x1.59af103c2ec14p-5, -0x1.3b4af282de0e5p-7, 0x1.d919c5242531cp-8,
                    -0x1.317113a4a8455p-10, -0x1.c364f8e626f77p-13, 0x1.0c8ab323ad1p-13,
                    -0x1.51cfa501fb922p-16, -0x1.5038cc43cec92p-20, 0x1.30633b749c02fp-20,
                    -0x1.aeccb5a1be9d1p-23, 0x1.3364340d8b5fbp-28);
#endif
}

real NAME(tgamma)(real x) {
  const real nearest = rint(x);
  const real t = x - nearest;
  if (!(x < PICK(36, 172))) return x * INFINITY;
  if (x < 0 && !islessgreater(t, 0)) return NAN;
  if (x < PICK(-50, -200)) return flip_sign(0, (t < 0) == (nearest == 2 * floor(nearest / 2)) ? SIGN_BIT : 0);

  // Each factor t + k is exact, and the product carries its rounding errors along.
  const bool isAbove = nearest > 0;
  const real scale = nearest < -16 ? PICK(0x1p-96f, 0x1p-256) : 1;
  real high = isAbove ? 1 / reciprocal_gamma(t) : scale * reciprocal_gamma(t) * x;
  real low = 0;
  for (real k = isAbove ? 1 : nearest + 1; k < fmax(nearest, 1); ++k) {
    const real product = high * (t + k);
    low = mad(low, t + k, fma(high, t + k, -product));
    high = product;
  }
  const real product = is_finite_nonzero(high) ? high + low : high;
  return isAbove ? product : scale / product;
}
