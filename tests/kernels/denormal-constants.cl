// -cl-denorms-are-zero flushes a denormal constant in arithmetic, and leaves one that is only stored.
/*!
[config]
name: denormal-constants
build_options: -cl-denorms-are-zero
[test]
name: added and stored
kernel_name: added_and_stored
arg_in: 0 float 0
arg_out: 1 buffer uint[3] 0 64 0x00800000
!*/
kernel void added_and_stored(float zero, global float *out) {
    out[0] = zero + as_float(64);
    out[1] = as_float(64);
    out[2] = zero + FLT_MIN;
}
