// A 2D range with an offset; local memory sized by the host; half, double and 3-vector buffers.
/*!
[config]
name: ranges-and-local-arguments
require_device_extensions: cl_khr_fp16 cl_khr_fp64
[test]
name: offset
kernel_name: ids
dimensions: 2
global_size: 2 2 0
global_offset: 10 300 0
arg_out: 0 buffer int[4] 310 311 311 312
[test]
name: local argument
kernel_name: reverse
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer short3[4] 1 2 3 4 5 6 7 8 9 -10 -11 -12
arg_in: 1 buffer short3[4] NULL
arg_out: 0 buffer short3[4] -10 -11 -12 7 8 9 4 5 6 1 2 3
[test]
name: roots
kernel_name: roots
global_size: 4 0 0
arg_in: 0 buffer double[4] 2 -0.0 -1 inf
arg_out: 0 buffer double[4] 1.4142135623730951 -0.0 nan inf
arg_out: 1 buffer float[4] 1.41421356 -0.0 nan inf tolerance 3 ulp
arg_out: 2 buffer half[4] 1.4142 -0.0 nan inf tolerance 0.002
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void ids(global int *out) {
    size_t x = get_global_id(0), y = get_global_id(1);
    out[(y - get_global_offset(1)) * 2 + x - get_global_offset(0)] = x + y;
}
kernel void reverse(global short3 *values, local short3 *scratch) {
    size_t l = get_local_id(0);
    scratch[l] = values[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[l] = scratch[get_local_size(0) - 1 - l];
}
kernel void roots(global double *d, global float *f, global half *h) {
    size_t i = get_global_id(0);
    f[i] = sqrt((float)d[i]);
    h[i] = sqrt((half)d[i]);
    d[i] = sqrt(d[i]);
}
