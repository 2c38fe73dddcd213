// Accesses that lie side by side may be merged, but not past one that touches the same bytes.
/*!
[config]
name: neighbouring-buffer-accesses
global_size: 2 0 0
[test]
name: members of several sizes
kernel_name: members
arg_in: 0 buffer uint[8] 0x04030201 0x3f800000 5 0 0x08070605 0x40000000 0 1
arg_out: 1 buffer uint[8] 0x04040102 0x40000000 4 0 0x08080506 0x40800000 0xffffffff 0
[test]
name: a store at a run-time index in between
kernel_name: between
arg_in: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_in: 1 int 1
arg_out: 0 buffer int[8] 11 -1 8 9 15 -1 12 9
[test]
name: indices that wrap
kernel_name: wraps
arg_in: 0 buffer int[4] 1 2 3 4
arg_in: 1 uint 0xffffffff
arg_out: 2 buffer int[2] 21 32
[test]
name: pairs of bytes that change places
kernel_name: swaps
global_size: 1 0 0
arg_in: 0 buffer uchar[8] 1 2 3 4 5 6 7 8
arg_out: 1 buffer uchar[8] 2 1 3 0 0 0 8 7
!*/
typedef struct { uchar a, b; ushort c; float d; long e; } Mixed;
kernel void members(global const Mixed *in, global Mixed *out) {
    size_t i = get_global_id(0);
    out[i].e = in[i].e - 1;
    out[i].b = in[i].a;
    out[i].d = in[i].d * 2;
    out[i].a = in[i].b;
    out[i].c = in[i].c + 1;
}
kernel void between(global int *data, int at) {
    global int *row = data + 4 * get_global_id(0);
    int first = row[0];
    row[at] = 7;
    int second = row[1];
    row[0] = first + 10;
    row[2] = 0;
    row[at] = -1;
    row[at + 1] = first + second;
    row[3] = 9;
}
kernel void wraps(global const int *in, uint start, global int *out) {
    uint i = start + (uint)get_global_id(0);
    out[get_global_id(0)] = in[i + 1] + 10 * in[i + 2];
}
kernel void swaps(global const uchar *in, global uchar *out) {
    vstore3(vload3(0, in).yxz, 0, out);
    vstore3((uchar3)0, 1, out);
    uchar first = in[6], second = in[7];
    out[6] = second;
    out[7] = first;
}
