// Arc tangents in single precision.

/// For x from 0 to 1.
HELPER float atan_below_one(float x) {
  const float square = x * x;
  return mad(x * square,
             POLYNOMIAL(square, -0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f, 0x1.b4dfep-4f,
                        -0x1.35540ep-4f, 0x1.61f7ccp-5f, -0x1.0c24e2p-6f, 0x1.7ec446p-9f),
             x);
}

float atan_f32(float x) {
  const bool isSteep = fabs(x) > 1;
  const float angle = atan_below_one(isSteep ? native_recip(fmin(fabs(x), 0x1p64f)) : fabs(x));
  return copysign(isSteep ? M_PI_2_F - angle : angle, x);
}

float atan2_f32(float y, float x) {
  // As integers, a NaN is the greatest magnitude.
  const float lesser = from_bits(min(magnitude_of(x), magnitude_of(y)));
  const float greater = from_bits(max(magnitude_of(x), magnitude_of(y)));
  float slope = native_divide(lesser, greater);
  if (!is_moderate(greater, BIAS - 1)) {
    const float factor = keeps_denormals() && greater < 1 ? 1 : 0.25f;
    const float scaled = native_divide(factor * lesser, factor * greater);
    slope = counts_as_zero(greater) ? 0 : isinf(greater) ? lesser == greater : scaled;
  }
  float angle = atan_below_one(slope);
  if (fabs(y) > fabs(x)) angle = M_PI_2_F - angle;
  return copysign(signbit(x) ? M_PI_F - angle : angle, y);
}
