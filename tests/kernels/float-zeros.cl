// Zeros that a Vulkan driver can see coming keep their signs, and divide as any other zero does.
/*!
[config]
name: float-zeros
[test]
name: division
kernel_name: division
arg_in: 0 buffer float[4] 3 -3 0 1
arg_out: 1 buffer float[8] inf -inf nan -0.0 nan 1 -1 nan
[test]
name: choices
kernel_name: choices
arg_in: 0 int 1
arg_out: 1 buffer float[6] 0 0 -0.0 0 0 -1
[test]
name: choices of integers that have the same bits
kernel_name: integer_choices
arg_in: 0 buffer float[2] 5 -1
arg_out: 1 buffer uint[5] 0 0x80000000 0 0x40a00000 0xbf800000
[test]
name: negative zero
kernel_name: negative_zero
arg_in: 0 buffer float[3] 0 -0.0 2.5
arg_out: 1 buffer float[15] 0 -0.0 nan 1 0 -inf 0 0 0 0 0 0 -0.0 2 -4
[test]
name: a NaN has no magnitude, and its minimum with 1 is 1
kernel_name: not_a_number
arg_in: 0 buffer float[4] nan nan nan nan
arg_out: 1 buffer float[4] 0 0 0 1
!*/
kernel void division(global const float *in, global float *out) {
    out[0] = in[0] / 0.0f;
    out[1] = in[1] / 0.0f;
    out[2] = in[2] / 0.0f;
    out[3] = 0.0f / in[1];
    out[4] = 0.0f / in[2];
    vstore3(vload3(0, in) / (float3)(in[0], 3 * in[3], 0), 0, out + 5);
}

kernel void choices(int one, global float *out) {
    out[0] = one == 2 ? -1.0f : 0.0f;
    out[1] = one == 1 ? 0.0f : -1.0f;
    out[2] = one == 2 ? 1.0f : -0.0f;
    out[3] = (float)(one > 0) - 1.0f;
    vstore2(convert_float2((int2)(one, one + 1) == 2), 2, out);
}

kernel void integer_choices(global const float *in, global uint *out) {
    out[0] = in[0] < 0 ? 0xbf800000 : 0;
    out[1] = in[0] < 0 ? 0x3f800000 : 0x80000000;
    out[2] = (in[0] < 0 ? 0xbff0000000000000 : 0) >> get_global_size(0) * 32;
    const float2 pair = vload2(0, in);
    vstore2(as_uint2(pair > 0 ? pair : -1.0f), 0, out + 3);
}

kernel void negative_zero(global const float *in, global float *out) {
    out[0] = hypot(in[0], -0.0f);
    out[1] = fmod(-0.0f, in[2]);
    out[2] = fmod(in[2], -0.0f);
    out[3] = pow(in[0], -0.0f);
    out[4] = fabs(sqrt(in[1]));
    out[5] = log2(sqrt(in[1]));
    out[6] = fma(0.0f, 2.0f, in[1]);
    out[7] = in[1] + 0.0f;
    out[8] = in[1] + fabs(-0.0f);
    out[9] = floor(0.5f) - in[0];
    out[10] = in[2] < 0 ? ceil(-1.5f) : trunc(0.5f);
    out[11] = rint(0.5f) - in[0];
    vstore3(rint((float3)(-0.5f, 2.5f, -3.5f)), 4, out);
}

kernel void not_a_number(global const float* x, global float* out) {
  out[0] = fabs(x[0]) >= 0;
  out[1] = fabs(x[1]) >= -1;
  out[2] = -fabs(x[2]) < 2;
  out[3] = fmax(fmin(x[3], 1), 0);
}
