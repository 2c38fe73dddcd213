/*!
[config]
build_options: -cl-std=CL2.0
dimensions: 1
global_size: 4 0 0
[test]
name: signed and unsigned limits
kernel_name: limits
arg_in: 0 buffer int[8] repeat 1
arg_out: 0 buffer int[8] -2 1 0 -1 -3 7 -2 -1
!*/
kernel void limits(global int *s) {
    global uint *u = (global uint *)s;
    int x = (int)get_global_id(0) - 2;
    atomic_min(s, x);
    atomic_max(s + 1, x);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_min(u + 2, (uint)x);
    atomic_max(u + 3, (uint)x);
    atomic_dec(s + 4);
    atomic_xchg(s + 5, 7);
    atomic_fetch_min_explicit((global atomic_int *)s + 6, x, memory_order_relaxed);
    atomic_fetch_max((global atomic_uint *)u + 7, (uint)x);
}
