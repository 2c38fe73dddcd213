// Sine and cosine: an angle within pi/4 of a multiple of pi/2, and a minimax polynomial for each.

/// The bits of 2 / pi, after one word from before the point.
#if BITS == 32
static constant word twoOverPi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                    0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
#else
static constant word twoOverPi[] = {0,
                                    0xa2f9836e4e441529,
                                    0xfc2757d1f534ddc0,
                                    0xdb6295993c439041,
                                    0xfe5163abdebbc561,
                                    0xb7246e3a424dd2e0,
                                    0x06492eea09d1921c,
                                    0xfe1deb1cb129a73e,
                                    0xe88235f52ebb4484,
                                    0xe99c7026b45f7e41,
                                    0x3991d639835339f4,
                                    0x9c845f8bbdf9283b,
                                    0x1ff897ffde05980f,
                                    0xef2f118b5a0a6d1f,
                                    0x6d367ecf27cb09b7,
                                    0x4f463f669e5fea2d,
                                    0x7527bac7ebe5f17b,
                                    0x3d0739f78a5292ea,
                                    0x6bfb5fb11f8d5d08,
                                    0x56033046fc7b6bab};
#endif

typedef real real2 __attribute__((ext_vector_type(2)));

HELPER word join_words(word high, word low, int shift) {
  return high << shift | low >> 1 >> (BITS - 1 - shift);
}

/// Payne and Hanek's reduction: the angle that is left, and a quadrant in the low bits of the second lane.
OUT_OF_LINE real2 NAME(reduce_huge_angle)(real x) {
  // Earlier bits of 2 / pi would only add whole turns; three words outlast the worst cancellation.
  const word significand = bits_of(x) & MANTISSA_MASK | IMPLICIT_BIT;
  const int first = (int)(magnitude_of(x) >> MANTISSA_BITS) - BIAS - MANTISSA_BITS - 2 + BITS;
  constant word* table = twoOverPi + (uint)first / BITS;
  const int shift = first & (BITS - 1);
  const double_word quarters = ((double_word)(significand * join_words(table[0], table[1], shift)) << BITS) +
                               (double_word)significand * join_words(table[1], table[2], shift) +
                               mul_hi(significand, join_words(table[2], table[3], shift));

  // The top two bits count quadrants. The rest, read as signed, is the way from the nearest.
  const double_word turned = x < 0 ? -quarters : quarters;
  const word quadrant = ((word)(turned >> BITS) + SIGN_BIT / 4) >> (BITS - 2);
  const signed_word high = turned >> (BITS - 2);
  const word halfPi = 0x6487ed5110b4611a >> (64 - BITS);
  const double_word angle = (double_word)high * halfPi + mul_hi((word)turned << 2, halfPi);
  const real rounded =
      mad((real)(word)angle, power_of_two(2 - 2 * BITS), (signed_word)(angle >> BITS) * power_of_two(2 - BITS));
  return (real2)(isfinite(x) ? rounded : NAN, from_bits(bits_of(ROUNDER) | quadrant));
}

/// Of the reduced angle.
typedef struct {
  real sine;
  real cosine;
  uint quadrant;
} reduced;

HELPER reduced evaluate(real r, uint quadrant) {
  const real square = r * r;
#if BITS == 32
  const real sine = POLYNOMIAL(square, 1, -0x1.555544p-3f, 0x1.1106d6p-7f, -0x1.992462p-13f);
  const real cosine = POLYNOMIAL(square, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0c1ep-10f, 0x1.99e334p-16f);
#else
  const real sine = POLYNOMIAL(square, 1, -0x1.5555555555547p-3, 0x1.111111110f5c9p-7, -0x1.a01a019bbe994p-13,
                               0x1.71de353166e26p-19, -0x1.ae5e3003e884cp-26, 0x1.5d83728c11ce8p-33);
  const real cosine =
      POLYNOMIAL(square, 1, -0.5, 0x1.555555555554ap-5, -0x1.6c16c16c14df8p-10, 0x1.a01a019c5ae31p-16,
                 -0x1.27e4f7cbecbaap-22, 0x1.1ee9c22ee8669p-29, -0x1.8f9931e478adap-37);
#endif
  return (reduced){r * sine, cosine, quadrant};
}

HELPER reduced reduce_angle(real x) {
  const real rounded = mad(x, (real)M_2_PI, ROUNDER);
  const real n = rounded - ROUNDER;
  // Every part of pi / 2 is positive, so that -0 keeps its sign.
  real r = fma(-n, PICK(0x1.921fb4p0f, 0x1.921fb54442d18p0), x);
  r = fma(-n, PICK(0x1.4442dp-24f, 0x1.1a62633145c06p-54), r);
  r = mad(-n, PICK(0x1.846988p-48f, 0x1.c1cd129024e08p-107), r);
  uint quadrant = bits_of(rounded);
  if (!(fabs(x) < PICK(0x1p16f, 0x1p30))) {
    const real2 huge = NAME(reduce_huge_angle)(x);
    r = huge.x;
    quadrant = bits_of(huge.y);
  }
  return evaluate(r, quadrant);
}

/// The sine, so many quadrants further on.
HELPER real sine_after(reduced angle, uint quadrants) {
  const uint quadrant = angle.quadrant + quadrants;
  return flip_sign((quadrant & 1) != 0 ? angle.cosine : angle.sine, (word)(quadrant & 2) << (BITS - 2));
}

real NAME(sin)(real x) { return sine_after(reduce_angle(x), 0); }
real NAME(cos)(real x) { return sine_after(reduce_angle(x), 1); }

real NAME(sincos)(real x, real* cosine) {
  const reduced angle = reduce_angle(x);
  *cosine = sine_after(angle, 1);
  return sine_after(angle, 0);
}

/// For the angle pi * |x|.
HELPER reduced reduce_half_turns(real x) {
  const real size = fabs(x);
  const real rest = size - 2 * floor(size / 2);
  const real rounded = mad(rest, 2, ROUNDER);
  return evaluate(mad(rounded - ROUNDER, (real)-0.5f, rest) * (real)M_PI, bits_of(rounded));
}

HELPER real positive_zero(real x) { return from_bits(bits_of(x) == SIGN_BIT ? 0 : bits_of(x)); }

real NAME(sinpi)(real x) { return flip_sign(positive_zero(sine_after(reduce_half_turns(x), 0)), sign_of(x)); }
real NAME(cospi)(real x) { return positive_zero(sine_after(reduce_half_turns(x), 1)); }
