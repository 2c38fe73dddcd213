#pragma once

// The precision that is being compiled, and how to take its numbers apart.

#pragma OPENCL FP_CONTRACT OFF

#if BITS == 32
typedef float real;
typedef uint word;
typedef int signed_word;
typedef ulong double_word;
#define NAME(name) name##_f32
#define PICK(single, double) single
#define MANTISSA_BITS 23
#define BIAS 127
#else
typedef double real;
typedef ulong word;
typedef long signed_word;
typedef unsigned _BitInt(128) double_word;
#define NAME(name) name##_f64
#define PICK(single, double) double
#define MANTISSA_BITS 52
#define BIAS 1023
#endif

#define HELPER static inline __attribute__((always_inline))
/// For the rare ranges, so that their code is not repeated at every call.
#define OUT_OF_LINE __attribute__((noinline))

#define SIGN_BIT ((word)1 << (BITS - 1))
#define IMPLICIT_BIT ((word)1 << MANTISSA_BITS)
#define MANTISSA_MASK (IMPLICIT_BIT - 1)
#define INFINITY_BITS (SIGN_BIT - IMPLICIT_BIT)

/// Adding it rounds a small number to an integer, which then fills the low bits of the sum.
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

// Constants in two parts; the product of the high one and an exponent is exact.
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa3p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.3de6af278ece6p-42)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f7p-2)
#define LOG10_2_LOW PICK(0x1.3509f6p-18f, 0x1.3fde623e2566bp-43)

// The translator answers these from the device's features (translator/features.def).
__attribute__((const)) bool has_Float64(void);
__attribute__((const)) bool has_FusedFma32(void);
__attribute__((const)) bool has_FusedFma64(void);
__attribute__((const)) bool has_AccurateExp32(void);
__attribute__((const)) bool has_Denormals32(void);

HELPER bool fuses(void) { return PICK(has_FusedFma32, has_FusedFma64)(); }
HELPER bool keeps_denormals(void) { return BITS == 64 || has_Denormals32(); }

HELPER word bits_of(real x) { return __builtin_astype(x, word); }
HELPER real from_bits(word bits) { return __builtin_astype(bits, real); }
HELPER word magnitude_of(real x) { return bits_of(x) & ~SIGN_BIT; }
HELPER word sign_of(real x) { return bits_of(x) & SIGN_BIT; }
HELPER real flip_sign(real x, word sign) { return from_bits(bits_of(x) ^ sign); }
HELPER real power_of_two(int n) { return from_bits((word)(n + BIAS) << MANTISSA_BITS); }

HELPER bool is_positive_normal(real x) { return bits_of(x) - IMPLICIT_BIT < INFINITY_BITS - IMPLICIT_BIT; }
HELPER word least_magnitude(void) { return keeps_denormals() ? 1 : IMPLICIT_BIT; }
HELPER bool counts_as_zero(real x) { return magnitude_of(x) < least_magnitude(); }
/// Nor does it count as zero.
HELPER bool is_positive_finite(real x) {
  return bits_of(x) - least_magnitude() < INFINITY_BITS - least_magnitude();
}
/// A device may flush a float denormal in one instruction and keep it in the next; this settles the matter.
HELPER real flushed(real x) { return !keeps_denormals() && counts_as_zero(x) ? from_bits(sign_of(x)) : x; }
HELPER bool is_finite_nonzero(real x) { return magnitude_of(x) - 1 < INFINITY_BITS - 1; }
/// Whether 2^-n <= |x| < 2^n.
HELPER bool is_moderate(real x, int n) {
  return magnitude_of(x) - bits_of(power_of_two(-n)) < (word)(2 * n) << MANTISSA_BITS;
}

/// The value at x of the polynomial with these coefficients, the constant one first.
#define POLYNOMIAL(x, ...)                                                               \
  ({                                                                                     \
    const real terms[] = {__VA_ARGS__};                                                  \
    const int last = sizeof terms / sizeof(real) - 1;                                    \
    real sum = terms[last];                                                              \
    _Pragma("unroll") for (int i = last - 1; i >= 0; --i) sum = mad(sum, (x), terms[i]); \
    sum;                                                                                 \
  })

/// The unrounded sum high + low.
typedef struct {
  real high;
  real low;
} pair;

HELPER pair exact_sum(real a, real b) {
  const real sum = a + b;
  const real bPart = sum - a;
  return (pair){sum, (a - (sum - bPart)) + (b - bPart)};
}

/// The magnitude significand * 2^(exponent - MANTISSA_BITS), with IMPLICIT_BIT as the significand's top bit.
typedef struct {
  word significand;
  int exponent;
} unpacked;

/// For a finite number other than zero.
HELPER unpacked unpack(real x) {
  const word magnitude = magnitude_of(x);
  const int field = magnitude >> MANTISSA_BITS;
  const int shift = max((int)clz(magnitude) - (BITS - 1 - MANTISSA_BITS), 0);
  return (unpacked){(magnitude << shift & MANTISSA_MASK) | IMPLICIT_BIT, max(field, 1) - BIAS - shift};
}

/// The nearest number to significand * 2^(exponent - top), where `top` numbers the significand's top bit. If
/// that was cut short, it must have two bits more than a mantissa, and its lowest set.
HELPER real pack(word sign, word significand, int top, int exponent) {
  const int field = exponent + BIAS;
  const int dropped = BITS - 2 - MANTISSA_BITS + max(1 - field, 0);
  if (field > 2 * BIAS) return from_bits(sign | INFINITY_BITS);
  if (dropped >= BITS) return from_bits(sign);
  significand <<= BITS - 2 - top;
  const word rounded =
      (significand + ((word)1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  return from_bits(sign | (((word)max(field - 1, 0) << MANTISSA_BITS) + rounded));
}
