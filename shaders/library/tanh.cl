// The hyperbolic tangent in single precision.

float tanh_f32(float x) {
  const float size = fabs(x);
  const float square = x * x;
  const float small = mad(size * square,
                          POLYNOMIAL(square, -0x1.555548p-2f, 0x1.110e6ap-3f, -0x1.b9bcf2p-5f, 0x1.630a3p-6f,
                                     -0x1.11ec9p-7f, 0x1.70a13ep-9f, -0x1.6728cp-11f, 0x1.61b352p-14f),
                          size);
  // The second term shrinks faster than the error that Vulkan allows its exponential grows.
  const float large = mad(-2, native_recip(native_exp2(fmin(size, 10) * (2 * M_LOG2E_F)) + 1), 1);
  return copysign(size > 1.125f ? large : small, x);
}
