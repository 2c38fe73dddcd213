// Powers in single precision, as 2^(y log2(x)).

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

/// 2^(a * b + small).
HELPER float exp2_of_product(float a, float b, float small) {
  const float rounded = mad(a, b, ROUNDER);
  return scale_by(exp2_near_zero(fma(a, b, ROUNDER - rounded) + small), rounded);
}

HELPER float positive_power(float x, float y) {
  const pair logarithm = precise_log2(x);
  return exp2_of_product(y, logarithm.high, y * logarithm.low);
}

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

HELPER bool is_plain_power(float x, float y) { return is_positive_finite(x) && isfinite(y); }

/// pow(x, y) for any arguments, given that of |x| for when that is a plain power.
HELPER float finish_pow(float x, float y, float power) {
  if (is_plain_power(x, y)) return power;
  if (!is_plain_power(fabs(x), y)) {
    const float limit = (fabs(x) > 1) == (y > 0) ? INFINITY : 0;
    if (x == 1 || counts_as_zero(y)) return 1;
    if (isunordered(x, y)) return NAN;
    power = x == -1 ? 1 : limit;
  } else if (y != trunc(y)) {
    return NAN;
  }
  const bool isOdd = fabs(y - 2 * trunc(0.5f * y)) == 1;
  return isOdd ? flip_sign(power, sign_of(x)) : power;
}

float pow_f32(float x, float y) { return finish_pow(x, y, positive_power(fabs(x), y)); }

float powr_f32(float x, float y) {
  if (is_plain_power(x, y)) return positive_power(x, y);
  // The logarithm is infinite or NaN, or else y is; so only its sign matters.
  const float exponent = y * (is_positive_finite(x) ? x - 1 : or_special_log(x, 0));
  return exponent < 0 ? 0 : exponent;
}

/// Vulkan's logarithm has an absolute error near 1, which a great exponent would magnify, and need
/// not take a denormal.
float relaxed_pow_f32(float x, float y) {
  const float size = fabs(x);
  const bool needsCare = fabs(y) > 512 || (keeps_denormals() && size < FLT_MIN);
  return finish_pow(x, y, needsCare ? exp2_f32(y * log2_f32(size)) : native_exp2(y * native_log2(size)));
}
