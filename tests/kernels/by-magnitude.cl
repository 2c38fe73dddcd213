// maxmag and minmag on unequal magnitudes, ties and NaNs.
/*!
[config]
name: by-magnitude
[test]
name: float4
kernel_name: by_magnitude
global_size: 1 0 0
arg_in: 0 buffer float[8] -3 2 nan 5  1 -2 -7 nan
arg_out: 1 buffer float[8] -3 2 -7 5  1 -2 -7 5
!*/
kernel void by_magnitude(global const float4* in, global float4* out) {
  out[0] = maxmag(in[0], in[1]);
  out[1] = minmag(in[0], in[1]);
}
