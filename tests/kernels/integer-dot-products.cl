// Dot products of four bytes: every mix of signs, packed or not, and accumulation that saturates at each end.
/*!
[config]
name: integer-dot-products
require_device_extensions: cl_khr_integer_dot_product
global_size: 1 0 0
[test]
name: signs
kernel_name: signs
arg_in: 0 buffer uint[2] 0x807fff02 0xfe038005
arg_out: 1 buffer int[8] 65543 775 -32505 -32249 65543 775 -32505 -32249
[test]
name: saturation
kernel_name: saturation
arg_in: 0 buffer uint[2] 0x80808080 0x7f7f7f7f
arg_out: 1 buffer int[6] -1 2147483647 -2147483648 -2147483648 -65000 2147483647
!*/
kernel void signs(global const uint *in, global int *out) {
    uint a = in[0], b = in[1];
    out[0] = dot(as_uchar4(a), as_uchar4(b));
    out[1] = dot(as_char4(a), as_char4(b));
    out[2] = dot(as_uchar4(a), as_char4(b));
    out[3] = dot(as_char4(a), as_uchar4(b));
    out[4] = dot_4x8packed_uu_uint(a, b);
    out[5] = dot_4x8packed_ss_int(a, b);
    out[6] = dot_4x8packed_us_int(a, b);
    out[7] = dot_4x8packed_su_int(a, b);
}

kernel void saturation(global const uint *in, global int *out) {
    uint a = in[0], b = in[1];
    out[0] = dot_acc_sat(as_uchar4(a), as_uchar4(b), UINT_MAX - 5);
    out[1] = dot_acc_sat(as_char4(a), as_char4(a), INT_MAX - 5);
    out[2] = dot_acc_sat(as_char4(a), as_uchar4(b), INT_MIN + 5);
    out[3] = dot_acc_sat_4x8packed_us_int(b, a, INT_MIN + 5);
    out[4] = dot_acc_sat_4x8packed_ss_int(a, b, 24);
    out[5] = dot_acc_sat_4x8packed_us_int(a, b, INT_MAX - 5);
}
