// 64-bit and narrow integers where a device without them needs more than arithmetic: across calls that stay
// calls, in switches whose cases differ in one word only, and in vectors that are wider than four words.
/*!
[config]
name: long-calls-and-switches
[test]
name: calls
kernel_name: calls
arg_in: 0 buffer ulong[4] 1 4294967295 9223372036854775813 81985529216486895
arg_in: 1 uchar 200
arg_out: 2 buffer ulong[8] 13494751185391777673 3924261209231837993 7643007717218063944 81985529216486895 \
  14174231377007538352 12228533054200852377 15760983709079573494 140
[test]
name: switches
kernel_name: switches
global_size: 6 0 0
arg_in: 0 buffer ulong[6] 0 4294967296 1 18446744073709551615 4294967297 4294967295
arg_in: 1 buffer int[6] repeat 100
arg_out: 1 buffer int[6] 110 300 93 50 100 100
!*/
__attribute__((noinline)) ulong3 stir(ulong3 v, uchar salt) {
  for (int round = 0; round < 2; ++round) v = ((v ^ v >> 29) * 0xbf58476d1ce4e5b9 + salt).yzx;
  return v;
}

__attribute__((noinline)) uchar square(uchar x) { return x * x + 3; }

kernel void calls(global const ulong4* in, uchar salt, global ulong4* out) {
  const ulong4 v = *in;
  const ulong3 once = stir(v.xyz, salt);
  out[0] = (ulong4)(once, v.w);
  out[1] = (ulong4)(stir(once, salt + 73), square(square(salt)));
}

kernel void switches(global const ulong* in, global int* out) {
  const size_t i = get_global_id(0);
  switch (in[i]) {
    case 0: out[i] += 10; break;
    case 1UL << 32: out[i] *= 3; break;
    case 1: out[i] -= 7; break;
    case ~0UL: out[i] /= 2; break;
  }
}
