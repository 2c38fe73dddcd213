// Two bytes change places, however that is written.
/*!
[config]
name: byte-swaps
global_size: 4 0 0
[test]
name: rotate by 8
kernel_name: by_rotation
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
[test]
name: shifts
kernel_name: by_shifts
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
[test]
name: signed sum
kernel_name: by_signed_sum
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
[test]
name: in a word
kernel_name: by_in_a_word
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
[test]
name: vector
kernel_name: by_vector
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
[test]
name: lanes
kernel_name: by_lanes
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
[test]
name: lanes of three
kernel_name: by_lanes_of_three
arg_in: 0 buffer ushort[5] 0x1234 0xff00 0x8001 0x73e2 0
arg_in: 1 uint 8
arg_out: 2 buffer ushort[4] 0x3412 0xff 0x180 0xe273
!*/
kernel void by_rotation(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    out[i] = rotate(in[i], (ushort)8);
}
kernel void by_shifts(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    out[i] = in[i] << 8 | in[i] >> 8;
}
kernel void by_signed_sum(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    short x = in[i];
    out[i] = (x >> 8 & 0xff) + (x & 0xff) * 256;
}
kernel void by_in_a_word(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    uint x = in[i] + n * 0x10000;
    volatile uint y = (x & 0xff) << 8 | (x >> 8 & 0xff);
    out[i] = y + (y >> 16);
}
kernel void by_vector(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    if (i == 0) vstore4(rotate(vload4(0, in), (ushort4)8), 0, out);
}
kernel void by_lanes(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    out[i] = as_ushort(as_uchar2(in[i]).yx);
}
kernel void by_lanes_of_three(global ushort *in, uint n, global ushort *out) {
    int i = get_global_id(0);
    if (i != 0) return;
    for (int k = 0; k < 4; k++) ((global uchar2 *)out)[k] = vload3(0, (global uchar *)(in + k)).yx;
}
