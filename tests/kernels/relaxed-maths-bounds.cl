// Relaxed maths has bounds too: exp within 3 ulp near zero, and a denormal is either itself or zero.
/*!
[config]
name: relaxed-maths-bounds
build_options: -cl-unsafe-math-optimizations
[test]
name: exp near zero
kernel_name: exponential
arg_in: 0 float -0x1.6b8p-5
arg_out: 1 buffer float[1] 0x1.e9c726p-1 tolerance 2 ulp
[test]
name: logarithms and powers of a denormal
kernel_name: denormal
arg_in: 0 float 0x1p-136
arg_out: 1 buffer int[4] 1 1 1 1
!*/
kernel void exponential(float x, global float* out) { *out = exp(x); }

int isNear(float found, float exact) { return fabs(found - exact) < fabs(exact) / 1024; }

kernel void denormal(float x, global int* out) {
  out[0] = isNear(log(x), -94.268017f) || log(x) < -FLT_MAX;
  out[1] = isNear(log2(x), -136) || log2(x) < -FLT_MAX;
  out[2] = isNear(log10(x), -40.940079f) || log10(x) < -FLT_MAX;
  out[3] = isNear(pow(x, 0.25f), 0x1p-34f) || pow(x, 0.25f) == 0;
}
