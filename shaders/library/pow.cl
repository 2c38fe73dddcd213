// Powers, as 2^(y log2(x)).

#if BITS == 32
/// For a positive finite x. It is good to 29 bits, since an exponential will magnify its error.
HELPER pair precise_log2(float x) {
  const float factorHigh = 0x1.715476p1f;  // 2 / ln(2)
  const float factorLow = 0x1.4ae0bep-25f;
  const centred c = centre(x);
  // log2(1 + f) = factor * atanh(s), with s = f / (2 + f).
  const float r = native_recip(2 + c.excess);
  const float s = c.excess * r;
  const float sLow = r * fma(-s, c.excess, mad(-2, s, c.excess));
  const float square = s * s;
  const float head = mad(s, factorHigh, c.exponent);
  float tail = fma(s, factorHigh, c.exponent - head);
  tail = mad(sLow, mad(square, factorHigh, factorHigh), tail);
  tail = mad(s, POLYNOMIAL(square, factorLow, 0x1.ec709ep-1f, 0x1.2776ecp-1f, 0x1.a5c824p-2f, 0x1.593ae2p-2f),
             tail);
  const float high = head + tail;
  return (pair){high, head - high + tail};
}
#else
/// The same series, good to 62 bits: its cubic term too is kept in two parts.
HELPER pair precise_log2(double x) {
  const double factorHigh = 0x1.71547652b82fep+1;  // 2 / ln(2)
  const double factorLow = 0x1.777d0ffda0d24p-55;
  const double thirdHigh = 0x1.ec709dc3a03fdp-1;  // A third of it.
  const double thirdLow = 0x1.d27f05548af0cp-55;
  const centred c = centre(x);
  const double r = reciprocal(2 + c.excess);
  const double s = c.excess * r;
  const double sLow = r * fma(-s, c.excess, mad(-2, s, c.excess));
  const double square = s * s;
  const double cube = square * s;
  const double cubeLow = mad(fma(s, s, -square), s, fma(square, s, -cube));
  const double linear = mad(s, factorHigh, c.exponent);
  const double head = mad(cube, thirdHigh, linear);
  double tail = fma(s, factorHigh, c.exponent - linear) + fma(cube, thirdHigh, linear - head);
  tail = mad(s, factorLow, mad(cubeLow, thirdHigh, tail));
  tail = mad(sLow, POLYNOMIAL(square, factorHigh, factorHigh, factorHigh), tail);
  const double series = POLYNOMIAL(square, thirdLow, 0x1.2776c50ef9bfep-1, 0x1.a61762a7adfa8p-2,
                                   0x1.484b13d79c2f4p-2, 0x1.0c9a84bf5b44fp-2, 0x1.c68f2ef8d9759p-3,
                                   0x1.89fed46462a3dp-3, 0x1.59e054fa4177cp-3, 0x1.5a62c48468172p-3);
  tail = mad(cube, series, tail);
  const double high = head + tail;
  return (pair){high, head - high + tail};
}
#endif

/// 2^(a * b + small).
HELPER real exp2_of_product(real a, real b, real small) {
  const real rounded = mad(a, b, ROUNDER);
  return scale_by(exp2_near_zero(fma(a, b, ROUNDER - rounded) + small), rounded);
}

HELPER real positive_power(real x, real y) {
  const pair logarithm = precise_log2(x);
  return exp2_of_product(y, logarithm.high, y * logarithm.low);
}

#if BITS == 32
/// x^y for a y that is not zero; a negative x gives the result its sign if `isOdd`.
HELPER float signed_power(float x, pair y, bool isOdd) {
  const pair logarithm = precise_log2(fabs(x));
  const float power =
      exp2_of_product(y.high, logarithm.high, mad(y.high, logarithm.low, y.low * logarithm.high));
  const float limit = isnan(x) ? x : counts_as_zero(x) == (y.high < 0) ? INFINITY : 0;
  return flip_sign(is_positive_finite(fabs(x)) ? power : limit, isOdd ? sign_of(x) : 0);
}

HELPER pair to_pair(int n) {
  const int low = n % 256;
  return exact_sum(n - low, low);
}

float pown_f32(float x, int n) { return n == 0 ? 1 : signed_power(x, to_pair(n), n & 1); }

float rootn_f32(float x, int n) {
  if (n == 0 || (x < 0 && (n & 1) == 0)) return NAN;
  const pair degree = to_pair(n);
  const float r = native_recip(degree.high);
  return signed_power(x, (pair){r, r * mad(-r, degree.low, fma(-r, degree.high, 1))}, n & 1);
}
#endif

HELPER bool is_plain_power(real x, real y) { return is_positive_finite(x) && isfinite(y); }

/// pow(x, y) for any arguments, given that of |x| for when that is a plain power.
HELPER real finish_pow(real x, real y, real power) {
  if (is_plain_power(x, y)) return power;
  if (!is_plain_power(fabs(x), y)) {
    const real limit = (fabs(x) > 1) == (y > 0) ? INFINITY : 0;
    if (x == 1 || counts_as_zero(y)) return 1;
    if (isunordered(x, y)) return NAN;
    power = x == -1 ? 1 : limit;
  } else if (y != trunc(y)) {
    return NAN;
  }
  const bool isOdd = fabs(y - 2 * trunc(0.5f * y)) == 1;
  return isOdd ? flip_sign(power, sign_of(x)) : power;
}

real NAME(pow)(real x, real y) { return finish_pow(x, y, positive_power(fabs(x), y)); }

real NAME(powr)(real x, real y) {
  if (is_plain_power(x, y)) return positive_power(x, y);
  // The logarithm is infinite or NaN, or else y is; so only its sign matters.
  const real exponent = y * (is_positive_finite(x) ? x - 1 : or_special_log(x, 0));
  return exponent < 0 ? 0 : exponent;
}

#if BITS == 32
/// Vulkan's logarithm has an absolute error near 1, which a great exponent would magnify, and need
/// not take a denormal.
float relaxed_pow_f32(float x, float y) {
  const float size = fabs(x);
  const bool needsCare = fabs(y) > 512 || (!has_AccurateExp32() && size < FLT_MIN);
  return finish_pow(x, y, needsCare ? exp2_f32(y * log2_f32(size)) : native_exp2(y * native_log2(size)));
}
#endif
