// Integer shapes that the translator rewrites because a Vulkan driver has got them wrong.
/*!
[config]
name: integer-disguises
global_size: 4 0 0
[test]
name: the least short and char negate to themselves
kernel_name: negate
arg_in: 0 buffer int[4] 32768 98304 1 32767
arg_out: 1 buffer long[16] -32768 -32768 1 -128 -32768 -32768 1 -128 -1 -1 1 0 -32767 -32767 1 -127
[test]
name: the bits of a byte that came by either of two ways
kernel_name: count
arg_in: 0 buffer uint[4] 2147421953 4294902015 305419896 2882400128
arg_out: 1 buffer ulong[4] 6442265864 12884706047 916259693 8647200389
[test]
name: zero is taken from the high word of a product
kernel_name: subtract
arg_in: 0 buffer uint[4] 0x80000000 0xffffffe0 0x12345678 0xffffffff
arg_out: 1 buffer ulong[12] 0x7fffffff 0x40000000 0x40000000 0xffffffdf \
  0x0 0xffffffc0 0x1234565f 0x14b66d4 \
  0x14b66dc 0xffffffdf 0xfffffffffffffff1 0xfffffff7
[test]
name: long division by constants
kernel_name: divide
arg_in: 0 buffer ulong[4] 0xffffffffffffffff 0x8000000000000000 0x123456789abcdef0 0xe
arg_out: 1 buffer ulong[32] 0x2492492492492492 0x0 0x1 0x11296e7fff \
  0x0 0x0 0xffffffffffffffff 0x0 \
  0x1249249249249249 0x8 0x0 0x894b74000 \
  0xf627627627627628 0x1249249249249249 0xfffffffe676c6c00 0xffffffffffffffff \
  0x299c335ccf668fd 0x0 0x0 0x6cd7035ef0 \
  0x1667cce33499afe 0xfd663cca33099703 0x1bce066f0 0x0 \
  0x2 0xe 0x0 0xe \
  0x1 0xfffffffffffffffe 0xe 0x0
[test]
name: a signed word times 2^31
kernel_name: scale
arg_in: 0 buffer int[4] 1 -1 -2147483648 305430526
arg_out: 1 buffer long[8] \
  2147483648 2147483648 -2147483648 -2147483648 \
  -4611686018427387904 0 655907060185038848 70364449210368
[test]
name: indices that wrap around
kernel_name: wrap
arg_in: 0 buffer uchar[8] 0 1 2 3 10 11 12 13
arg_out: 1 buffer uint[4] 20302 31003 101110 111211
[test]
name: a choice between vectors of longs
kernel_name: choose
global_size: 1 0 0
arg_in: 0 buffer long[4] -5 7 11 -13
arg_out: 1 buffer long[4] -13 7 11 -5
[test]
name: the low bits of the square of part of a long
kernel_name: square
arg_in: 0 buffer ulong[4] 0x123456789abcdef1 0xfedcba9876543212 0x8000000000000003 0x100000000
arg_out: 1 buffer uint[8] 12 2 0 1 12 0 0 1
[test]
name: the same sum of several remainders
kernel_name: remainders
arg_in: 0 buffer ulong[4] 0x123456789abcdef1 0xfedcba9876543212 0x8000000000000183 0x7ffffffff00000ff
arg_out: 1 buffer uint[4] 268445674 36378 1412569838 3168911501
[test]
name: a factor that is one bit of a long
kernel_name: bit
arg_in: 0 buffer ulong[4] 0x123456789abcdef1 0xfedcba9876543212 0x8000000000000183 0x7ffffffff00000ff
arg_in: 1 buffer uint[28] repeat 0
arg_out: 1 buffer uint[28] 0 0 0 268684669 1 2 268684794 0 0 0 268684669 1 2 268684794 \
  3483370242 1 2 0 0 0 3483370242 3483370242 1 2 0 0 0 3483370242
[test]
name: the upper bytes of an extended short
kernel_name: sign_lanes
arg_in: 0 buffer short[4] -2 4660 -32768 32767
arg_in: 1 buffer ushort[4] repeat 1
arg_out: 1 buffer ushort[4] 65534 1 65534 1
[test]
name: a store at one of two places in a private array
kernel_name: either
arg_in: 0 buffer uint[4] 2 6 19 28
arg_out: 1 buffer uint[32] 2 1 2 8 5 0 0 0 1 9 5 6 1 6 0 0 19 1 19 8 0 0 5 0 3 9 5 8 0 0 0 0
[test]
name: the signs of longs choose between others
kernel_name: sign_masks
global_size: 1 0 0
arg_in: 0 buffer long[4] 5 -7 11 -13
arg_in: 1 int 2
arg_out: 2 buffer long[4] 5 -7 -13 -7
[test]
name: the low word of a long that was a float
kernel_name: low_word
arg_in: 0 buffer float[4] 1e10 5e9 3.5 -7e9
arg_out: 1 buffer uint[4] 1410065408 705032704 3 1589934592
[test]
name: the lowest bit of a quotient
kernel_name: odd_quotient
arg_in: 0 buffer ulong[4] 7 0xfffffffffffffffe 0xffffffffffffff05 0x8000000000000001
arg_out: 1 buffer uint[4] 20 10 20 20
[test]
name: longs that are joined from shorts in local memory
kernel_name: join
global_size: 1 0 0
arg_in: 0 buffer ulong[4] 0x706050403020100 0xf0e0d0c0b0a0908 0x1716151413121110 0x1f1e1d1c1b1a1918
arg_out: 1 buffer ulong[3] 0xd0c0b0a09080706 0x1514131211100f0e 0x1d1c1b1a19181716
!*/
kernel void negate(global const int* in, global long* out) {
  const int x = in[get_global_id(0)], y = in[0];
  out += 4 * get_global_id(0);
  out[0] = (short)-x;
  out[1] = (short)(y - (x + y));
  out[2] = (short)-(ulong)x < 5;
  out[3] = (char)-(x >> 8);
}

kernel void count(global const uint* in, global ulong* out) {
  const uint x = in[get_global_id(0)];
  uchar byte = x >> 5;
  if (x & 1) {
    out[get_global_id(0)] = (ulong)in[1] % (x | 1UL << 40);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    byte ^= 1;
  }
  out[get_global_id(0)] = x * 3UL + popcount((ulong)byte);
}

kernel void subtract(global const uint* in, global ulong* out) {
  const uint x = in[get_global_id(0)];
  out += 3 * get_global_id(0);
  out[0] = (ulong)mul_hi(x, 0xffffffffu) - (x & 31);
  out[1] = (long)mul_hi((int)x, (int)x) - (x & 15);
  out[2] = -(ulong)(x & 7) + ((ulong)x * x >> 32);
}

kernel void divide(global const ulong* in, global ulong* out) {
  const ulong x = in[get_global_id(0)];
  out += 8 * get_global_id(0);
  out[0] = x / 7;
  out[1] = x % 15;
  out[2] = x / (ULONG_MAX - 2);
  out[3] = x % 1000000000000;
  out[4] = (long)x / 13;
  out[5] = (long)x / -7;
  out[6] = (long)x % -10000000000;
  out[7] = (long)x / LONG_MAX;
}

kernel void scale(global const int* in, global long* out) {
  const int x = in[get_global_id(0)];
  out[2 * get_global_id(0)] = (long)x << 31;
  out[2 * get_global_id(0) + 1] = (short)x * 0x80000000L;
}

kernel void wrap(global const uchar* in, global uint* out) {
  const ushort n = (in[get_global_id(0)] & 31) - 4;
  const char m = in[get_global_id(0)] + 124;
  out[get_global_id(0)] = in[(ushort)(n + 6)] + 100 * in[(ushort)(n + 7)] + 10000 * (in + 4)[(char)(m + 130)];
}

kernel void square(global const ulong* in, global uint* out) {
  const uint i = get_global_id(0);
  const ushort x = in[i];
  out[2 * i] = ((uint)x * x & 3) * 12;
  out[2 * i + 1] = (1 - (uint)((long)(int)(i + 3) * (short)((ulong)x * x))) & 3;
}

kernel void choose(global const long4* in, global long4* out) { *out = *in ? in->wzyx : *in; }

kernel void remainders(global const ulong* in, global uint* out) {
  const uint i = get_global_id(0), modulus = in[i] >> 44 | 2, offset = in[3 - i];
  uint x = offset;
  for (int round = 0; round < 3; ++round) x = offset * 31 + (uint)((ulong)(int)x % modulus);
  out[i] = x;
}

kernel void bit(global const ulong* in, global uint* out) {
  const uint i = get_global_id(0), x = in[i] * in[i ^ 1] >> 7;
  vstore3((uint3)(x, 1, 2), x & 1, out + 7 * i);
  out[7 * i + 6] = (ulong)x % (in[0] | 1) + (uchar)(x * (x & 1));
}

kernel void sign_lanes(global const short* in, global ushort* out) {
  const uint i = get_global_id(0);
  out[i] ^= as_uint(as_uchar4((int)in[i]).s2332);
}

kernel void either(global const uint* in, global uint* out) {
  const uint i = get_global_id(0);
  uint words[8] = {i, 9, in[0], 8};
  if (in[i] & 2) vstore3((uint3)(in[i], 1, in[i]), (in[i] & 4) != 0, words);
  words[in[3 - i] & 6] = 5;
  for (int j = 0; j < 8; ++j) out[8 * i + j] = words[j];
}

kernel void sign_masks(global const long4* in, int rounds, global long4* out) {
  long4 v = *in;
  for (int round = 0; round < rounds; ++round) v = v.s1002 ? v : v.s1311;
  *out = v;
}

kernel void low_word(global const float* in, global uint* out) {
  const float x = in[get_global_id(0)];
  out[get_global_id(0)] = x < 0 ? (uint)(long)x : (uint)(ulong)x;
}

kernel void odd_quotient(global const ulong* in, global uint* out) {
  const ulong x = in[get_global_id(0)];
  out[get_global_id(0)] = x / (-2 - (int)(uchar)x) & 1 ? 10 : 20;
}

kernel void join(global const ulong* in, global ulong* out) {
  local ulong longs[64] __attribute__((aligned(32)));
  local ulong* own = longs + 8 * get_local_id(0);
  for (int i = 0; i < 4; ++i) own[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  typedef struct __attribute__((packed)) { ushort skipped[3]; ulong3 longs; } Packed;
  vstore3(((local Packed*)own)->longs, 0, own + 5);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 3; ++i) out[i] = own[5 + i];
}
