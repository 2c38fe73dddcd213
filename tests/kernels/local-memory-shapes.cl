// Local memory that is reached as several types, through pointers chosen at run time, and by atomics.
/*!
[config]
name: local-memory-shapes
clc_version_min: 30
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_int64_base_atomics
global_size: 8 0 0
local_size: 8 0 0
[test]
name: scalars in, vectors out
kernel_name: vectors
arg_out: 0 buffer float[8] 14 68 14 68 14 68 14 68
[test]
name: bytes beside an atomic
kernel_name: mixed
arg_out: 0 buffer uint[8] 0 0 0 0 0 0 0 0
[test]
name: atomics of two widths
kernel_name: widths
arg_out: 0 buffer ulong[2] 0 0
[test]
name: swapped arguments and a variable
kernel_name: swapped
arg_out: 0 buffer int[8] 0 0 0 0 0 0 0 0
arg_in: 1 buffer int[9] NULL
arg_in: 2 buffer int[8] NULL
arg_in: 3 int 5
[test]
name: pointers kept in memory
kernel_name: stored
arg_out: 0 buffer int[8] 0 0 0 0 0 0 0 0
arg_in: 1 buffer char[9] NULL
[test]
name: null and alignment
kernel_name: addresses
arg_out: 0 buffer int[8] 14 15 14 15 14 15 14 15
arg_in: 1 buffer char[3] NULL
arg_in: 2 buffer long16[1] NULL
[test]
name: an index out of range that never runs
kernel_name: unreached
arg_out: 0 buffer int[8] 7 6 5 4 3 2 1 0
arg_in: 1 int 0
[test]
name: asynchronous copies
kernel_name: copies
arg_in: 0 buffer short3[3] 1 2 3 4 5 6 7 8 9
arg_in: 1 buffer uchar[20] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
arg_out: 0 buffer short3[3] 7 8 9 4 5 6 1 2 3
arg_out: 1 buffer uchar[20] 0 2 4 6 8 10 12 14 16 18 10 11 12 13 14 15 16 17 18 19
[test]
name: wide vectors of narrow lanes, with one lane changed
kernel_name: wide
arg_in: 0 buffer short8[2] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
arg_in: 1 int 6
arg_out: 0 buffer short8[2] 9 10 11 12 13 14 -1 16 1 2 3 4 5 6 -1 8
!*/
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void vectors(global float *out) {
    local float tile[8];
    uint l = get_local_id(0);
    tile[l] = l * l;
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 v = vload4(l & 1, tile);
    out[l] = v.x + v.y + v.z + v.w - 58 * (l & 1);
}
kernel void mixed(global uint *out) {
    local struct { uint count; uchar bytes[8]; ushort shorts[8]; } s;
    uint l = get_local_id(0);
    if (l == 0) s.count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&s.count, l);
    s.bytes[l] = 0xf0 + l;
    s.shorts[l] = 0x8000 + l;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = (s.count ^ 28) | (s.bytes[7 - l] ^ (0xf7 - l)) | (s.shorts[l ^ 1] ^ (0x8000 + (l ^ 1)));
}
kernel void widths(global ulong *out) {
    local struct { ulong wide; uint narrow[2]; } s;
    uint l = get_local_id(0);
    if (l < 2) s.narrow[l] = 0xfffffffe;
    if (l == 2) s.wide = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&s.wide, 0x80000000UL);
    atomic_inc(&s.narrow[l & 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) vstore2((ulong2)(s.wide - 0x400000001UL, upsample(s.narrow[0], s.narrow[1]) - 0x200000002UL), 0, out);
}
kernel void swapped(global int *out, local int *a, local int *b, int rounds) {
    local int c[8];
    local int *spare = c;
    uint l = get_local_id(0);
    a[l] = l;
    for (int i = 0; i < rounds; ++i) {
        barrier(CLK_LOCAL_MEM_FENCE);
        b[l] = a[(l + 1) & 7] + 100;
        local int *old = a;
        a = b, b = spare, spare = old;
    }
    out[l] = a[l] - (500 + ((l + 5) & 7));
}
kernel void stored(global int *out, local char *given) {
    local char first[9], second[11];
    local char *local table[3];
    uint l = get_local_id(0);
    first[l] = l, second[l + 3] = 10 + l, given[l + 1] = 20 + l;
    if (l == 0) table[0] = first, table[1] = second + 3, table[2] = given + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = table[l % 3][7 - l] - (10 * (l % 3) + 7 - l);
}
kernel void addresses(global int *out, local char *small, local long16 *large) {
    local int word;
    uint l = get_local_id(0);
    local int *volatile maybe = l & 1 ? &word : 0;
    out[l] = (maybe != 0) | ((size_t)large % 128 == 0) << 1 | ((size_t)small != (size_t)large) << 2 |
             ((size_t)&word % 4 == 0 && (size_t)&word != 0) << 3;
}
kernel void unreached(global int *out, int never) {
    local int tile[8];
    uint l = get_local_id(0);
    tile[l] = l;
    if (never) tile[never > 1 ? 100 : -5] = tile[1 << 20];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = tile[7 - l];
}
kernel void copies(global short3 *vectors, global uchar *bytes) {
    local short3 v[3];
    local uchar b[10];
    event_t events[2] = {async_work_group_copy(v, vectors, 3, 0), async_work_group_strided_copy(b, bytes, 10, 2, 0)};
    wait_group_events(2, events);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) < 3) vectors[get_local_id(0)] = v[2 - get_local_id(0)];
    events[0] = async_work_group_copy(bytes, b, 10, 0);
    wait_group_events(1, events);
}
kernel void wide(global short8 *data, int lane) {
    local short8 rows[8];
    uint l = get_local_id(0);
    rows[l] = data[l & 1];
    ((local short *)&rows[l])[lane] = -1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (l < 2) data[l] = rows[7 - l];
}
