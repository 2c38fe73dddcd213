// Integer and vector types that LLVM makes and SPIR-V lacks. The expected values are those of the same code on a CPU.
/*!
[config]
name: odd-integers-and-vectors
build_options: -w
global_size: 1 0 0
[test]
name: widths
kernel_name: widths
arg_in: 0 buffer ulong[8] 0xfedcba9876543210 0x8000000000000001 0x7fffffffffffffff 0xffffffffffffffff 0x0000000500000047 0x0123456789abcdef 0xff80000000000040 0x00000000ffffffff
arg_in: 1 buffer ulong[8] repeat 0
arg_out: 2 buffer ulong[7] 0xfb0596af0af38482 0xb6e1e76265e64e51 0x7841c200f51bc8f6 0xf200293766ea1933 0x7c21bc20fca5c1eb 0xec2f65bdff51e2bb 0xb20c79e7ce21d0ad
[test]
name: vectors
kernel_name: vectors
arg_in: 0 buffer ulong[8] 0xfedcba9876543210 0x8000000000000001 0x7fffffffffffffff 0xffffffffffffffff 0x0000000500000047 0x0123456789abcdef 0xff80000000000040 0x00000000ffffffff
arg_in: 1 buffer ulong[8] repeat 0
arg_out: 2 buffer ulong[7] 0x153ffff 0x1fedcba98 0xffffffff80000000 0x7fffffff 0x2 0x1032547699bbdcfd 0x509084
!*/
// Folds every operation's result, all of its bits, into one number.
#define NOTE(x) sum = (sum ^ (ulong)(x) ^ (ulong)((x) >> (BITS / 2)) * 7) * 0x100000001b3ul + (sum >> 29)
#define OPERATIONS(NAME, WIDTH, SIGN)                                                      \
    ulong NAME(global const ulong *in, global ulong *scratch) {                            \
        enum { BITS = WIDTH };                                                             \
        typedef SIGN _BitInt(WIDTH) T;                                                     \
        typedef unsigned _BitInt(WIDTH) U;                                                 \
        ulong sum = 0;                                                                     \
        T previous = 1;                                                                    \
        for (int i = 0; i < 6; i++) {                                                      \
            T a = (U)in[i] << (BITS / 2) ^ (U)in[i + 1], b = (long)in[i + 2];              \
            int n = in[i + 1] % BITS;                                                      \
            NOTE((T)((U)a + (U)b)); NOTE((T)((U)a - (U)b)); NOTE((T)((U)a * (U)previous)); \
            NOTE(a / (b & ~(T)1 | (T)2)); NOTE(a % (b & ~(T)1 | (T)2));                    \
            NOTE((T)((U)a << n)); NOTE(a >> n); NOTE(a < b ? a : b);                       \
            NOTE((T)((U)a << 2 | (U)a >> (BITS - 2)));                                     \
            sum += (a <= previous) + 2 * (a == b) + 4 * __builtin_popcountg((U)a);         \
            sum += 512 * __builtin_clzg((U)a >> n, 200) + 65536 * __builtin_ctzg((U)a << n, 200); \
            T result;                                                                      \
            sum += __builtin_add_overflow(a, b, &result); NOTE(result);                    \
            sum += __builtin_sub_overflow(a, b, &result); NOTE(result);                    \
            sum += __builtin_mul_overflow(a >> n, b >> n, &result); NOTE(result);          \
            NOTE(__builtin_elementwise_add_sat(a, b)); NOTE(__builtin_elementwise_sub_sat(a, b)); \
            NOTE(__builtin_elementwise_bitreverse(a));                                     \
            *(volatile global T *)scratch = a;                                             \
            previous = *(volatile global T *)scratch;                                      \
        }                                                                                  \
        return sum;                                                                        \
    }
OPERATIONS(s3, 3, signed) OPERATIONS(u24, 24, unsigned) OPERATIONS(s33, 33, signed) OPERATIONS(s64, 64, signed)
OPERATIONS(u65, 65, unsigned) OPERATIONS(s100, 100, signed) OPERATIONS(u128, 128, unsigned)

kernel void widths(global const ulong *in, global ulong *scratch, global ulong *out) {
    out[0] = s3(in, scratch);
    out[1] = u24(in, scratch);
    out[2] = s33(in, scratch);
    out[3] = s64(in, scratch);
    out[4] = u65(in, scratch);
    out[5] = s100(in, scratch);
    out[6] = u128(in, scratch);
}

// The optimiser turns these into vectors of 5 and 64 lanes, a bit cast of booleans, and byte swaps.
kernel void vectors(global const ulong *in, global ulong *scratch, global ulong *out) {
    union { ulong8 v; uchar c[64]; uint w[16]; ushort s[32]; } u;
    u.v = *(global const ulong8 *)in;
    u.c[3] = in[1];
    u.s[21] = in[2];
    *(global ulong8 *)scratch = u.v;
    out[0] = u.w[0] + u.c[50] + u.w[10];
    __builtin_memcpy(out + 1, u.w + 1, 20);
    ((global uint *)out)[7] = 0;
    long4 less = *(global const ulong4 *)in < *(global const ulong4 *)(in + 4);
    out[4] = (less.x && less.y && less.z && less.w) + 2 * (less.x || less.y || less.z || less.w);
    out[5] = __builtin_bswap64(in[0]) + __builtin_bswap32(in[1]) + __builtin_bswap16(in[2]);
    out[6] = 0;
    for (int i = 0; i < 8; i++) {
        union { uint bits; float value; } f = {in[i] >> 32};
        out[6] = out[6] * 8 + __builtin_isfpclass(f.value, 0x3) + 2 * __builtin_isfpclass(f.value, 0x108) +
                 4 * __builtin_isfpclass(f.value, 0x70);
    }
}
