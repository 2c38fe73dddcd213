// Private objects that are indexed at run time, copied, and reached as several types or from other functions.
/*!
[config]
name: private-memory-shapes
global_size: 4 0 0
[test]
name: bytes of words
kernel_name: bytes
arg_out: 0 buffer uint[4] 0x030201ff 0x0706ff04 0x0bff0908 0xff0e0d0c
[test]
name: lanes of vectors
kernel_name: lanes
arg_out: 0 buffer float[4] 1101.5 1211.5 1321.5 2031.5
[test]
name: walking pointers
kernel_name: walks
arg_out: 0 buffer int[4] 0 10 3 60
[test]
name: packed records
kernel_name: records
arg_out: 0 buffer long[4] 0x100000000 0x100000102 0x100000204 0x100000306
[test]
name: copies of run-time length
kernel_name: lengths
arg_in: 0 buffer uint[4] 0 3 17 38
arg_out: 0 buffer uint[4] 0 6 153 741
[test]
name: more arguments than push constants
kernel_name: spilled
arg_out: 0 buffer long[4] 1013 1013 1013 1013
arg_in: 1 long16 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1
arg_in: 2 char 2
arg_in: 3 long16 10 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
arg_in: 4 short3 0 0 -9000
arg_in: 5 long16 0 0 0 0 0 0 0 10000 0 0 0 0 0 0 0 0
!*/
kernel void bytes(global uint *out) {
    uint words[4] = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c};
    size_t i = get_global_id(0);
    ((uchar *)words)[5 * i] = 0xff;
    out[i] = words[i];
}
kernel void lanes(global float *out) {
    float4 rows[4];
    size_t i = get_global_id(0);
    for (int row = 0; row < 4; ++row) rows[row] = (float4)(0, 1, 2, 3) + 10 * row;
    rows[i].y += 0.5f;
    out[i] = ((float *)rows)[4 * i + 1] + 100 * vload3(1, (float *)rows + i).z;
}
__attribute__((noinline)) int sum(const int *begin, const int *end) {
    int total = 0;
    while (begin != end) total += *begin++;
    return total;
}
kernel void walks(global int *out) {
    int small[3] = {1, 2, 3}, large[5] = {10, 20, 30, 40, 50};
    size_t i = get_global_id(0);
    int *chosen = i & 1 ? large : small;
    out[i] = sum(chosen, chosen + i);
}
typedef struct __attribute__((packed)) { char tag; long value; short check; } Record;
kernel void records(global long *out) {
    Record all[4];
    size_t i = get_global_id(0);
    for (int k = 0; k < 4; ++k) all[(k + i) & 3] = (Record){(k + i) & 3, 0x100000000 + 256 * ((k + i) & 3), (k + i) & 3};
    Record one = all[i];
    out[i] = one.value + one.tag + one.check;
}
kernel void lengths(global uint *counts) {
    uchar from[40], to[40] = {0};
    for (int k = 0; k < 40; ++k) from[k] = k + 1;
    __builtin_memcpy(to, from, counts[get_global_id(0)]);
    uint total = 0;
    for (int k = 0; k < 40; ++k) total += to[k];
    counts[get_global_id(0)] = total;
}
kernel void spilled(global long *out, long16 a, char b, long16 c, short3 d, long16 e) {
    out[get_global_id(0)] = a.sf + b + c.s0 + d.z + e.s7;
}
