// Generic pointers whose space is known only at run time: atomics, copies, casts and null.
/*!
[config]
name: generic-pointer-spaces
clc_version_min: 30
build_options: -cl-std=CL3.0
global_size: 4 0 0
local_size: 4 0 0
[test]
name: casts
kernel_name: casts
arg_out: 0 buffer int[4] 1 2 4 8
[test]
name: atomics and copies
kernel_name: accesses
arg_in: 0 buffer int[12] 0 0 0 0 0 0 0 0 0 0 0 0
arg_out: 0 buffer int[12] 5 1 2 0 0 0 0 0 0 0 0 0
arg_out: 1 buffer int[4] 8 11 14 0
!*/
kernel void casts(global int *out) {
    local int shared;
    int own;
    int *volatile all[4] = {out, &shared, &own, 0};
    int *p = all[get_global_id(0)];
    out[get_global_id(0)] = (to_global(p) == out) | (to_local(p) == &shared) << 1 | (to_private(p) == &own) << 2 | !p << 3;
}
typedef struct { int count, a, b; } Triple;
kernel void accesses(global Triple *buffer, global int *out) {
    local Triple shared;
    Triple own;
    int i = get_global_id(0);
    Triple *p = i == 0 ? (Triple *)buffer : i == 1 ? (Triple *)&shared : i == 2 ? &own : 0;
    out[i] = 0;
    if (!p) return;
    Triple start = {i, i + 1, i + 2};
    *p = start;
    atomic_fetch_add((atomic_int *)&p->count, 5);
    Triple end = *p;
    out[i] = end.count + end.a + end.b;
}
