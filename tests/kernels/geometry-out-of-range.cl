// Vectors whose squares overflow or underflow, zero and infinite ones; and a shuffle by a mask that is not constant.
/*!
[config]
name: geometry-out-of-range
[test]
name: length and normalize
kernel_name: measure
global_size: 6 0 0
arg_in: 0 buffer float[12] 3.802951800684688e+30 -5.070602400912918e+30 2.3665827156630354e-30 \
  3.1554436208840472e-30 0.0 -0.0 -inf 5.0 6.0 8.0 7.378697629483821e+19 2.7755575615628914e-17
arg_out: 1 buffer float[6] 6.338253001141147e+30 3.944304526105059e-30 0 inf 10 7.378697629483821e+19 tolerance 3 ulp
arg_out: 2 buffer float[12] 0.6 -0.8 0.6 0.8 0 -0.0 -1 0 0.6 0.8 1 3.76158192263132e-37 tolerance 4 ulp
[test]
name: shuffle2
kernel_name: shuffled
global_size: 1 0 0
arg_in: 0 buffer uint[4] 7 0 12 4294967290
arg_out: 1 buffer int[4] 17 10 14 12
!*/
kernel void measure(global const float2* in, global float* lengths, global float2* directions) {
  const size_t i = get_global_id(0);
  lengths[i] = length(in[i]);
  directions[i] = normalize(in[i]);
}

kernel void shuffled(global const uint4* mask, global int4* out) {
  *out = shuffle2((int4)(10, 11, 12, 13), (int4)(14, 15, 16, 17), *mask);
}
