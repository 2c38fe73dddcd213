// Functions of libclc whose special values need mending.

#if BITS == 32
float libclc_atan2pi_f32(float, float);
float libclc_cbrt_f32(float);

float atan2pi_f32(float y, float x) { return libclc_atan2pi_f32(flushed(y), flushed(x)); }
float cbrt_f32(float x) { return libclc_cbrt_f32(flushed(x)); }
#else
#define KEEP_SIGN_OF_ZERO(name)       \
  double libclc_##name##_f64(double); \
  double name##_f64(double x) { return x == 0 ? x : libclc_##name##_f64(x); }

KEEP_SIGN_OF_ZERO(asin)
KEEP_SIGN_OF_ZERO(asinpi)
KEEP_SIGN_OF_ZERO(atan)
KEEP_SIGN_OF_ZERO(atanpi)
KEEP_SIGN_OF_ZERO(erf)
KEEP_SIGN_OF_ZERO(expm1)
KEEP_SIGN_OF_ZERO(tan)
#endif

real NAME(libclc_lgamma_r)(real, int*);

real NAME(lgamma_r)(real x, int* sign) {
  const real logarithm = NAME(libclc_lgamma_r)(x, sign);
  if (x <= 0 && x == floor(x)) {
    *sign = 0;
    return INFINITY;
  }
  // libclc squares a small negative float, which underflows.
  return BITS == 32 && fabs(x) < 0x1p-30f ? -NAME(log)(fabs(x)) : logarithm;
}

real NAME(lgamma)(real x) {
  int sign;
  return NAME(lgamma_r)(x, &sign);
}

real NAME(libclc_tanpi)(real);

real NAME(tanpi)(real x) {
  const real halves = 2 * fabs(x - 2 * trunc(x / 2));
  if (halves != floor(halves)) return NAME(libclc_tanpi)(x);
  return flip_sign(halves == 1 || halves == 3 ? INFINITY : 0, sign_of(x) ^ (halves < 2 ? 0 : SIGN_BIT));
}
