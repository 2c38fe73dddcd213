// The error functions in single precision.

/// For a >= 0. Without its factor exp(-a^2) / (a + 2), the function is smooth in a / (a + 2).
HELPER float erfc_of_size(float a) {
  a = a > 10.125f ? 10.125f : a;
  const float t = native_recip(a + 2);
  const float smooth =
      t * POLYNOMIAL(a * t, 2, -0x1.41babep+1f, 0x1.f20d14p-1f, 0x1.b48f8p-2f, -0x1.be4c82p-3f,
                     -0x1.cf42aep-4f, -0x1.535d52p-3f, 0x1.c6bc84p-3f, -0x1.5c4d18p-6f, -0x1.a1c7f8p-6f);
  const float square = a * a;
  return exp_f32(-square) * mad(fma(-a, a, square), smooth, smooth);
}

float erfc_f32(float x) {
  const float tail = erfc_of_size(fabs(x));
  return x < 0 ? 2 - tail : tail;
}

float erf_f32(float x) {
  if (fabs(x) > 1) return copysign(1 - erfc_of_size(fabs(x)), x);
  return x * POLYNOMIAL(x * x, 0x1.20dd74p+0f, -0x1.8126c4p-2f, 0x1.ce1d2cp-4f, -0x1.b71c86p-6f,
                        0x1.4e386p-8f, -0x1.7e98a6p-11f, 0x1.da1a06p-15f);
}
