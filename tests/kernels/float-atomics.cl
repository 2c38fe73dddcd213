// Atomic sums, minima and maxima of floats and doubles, in global and local memory and through generic pointers.
// A NaN that is there at the start gives way to the first number.
/*!
[config]
name: float-atomics
require_device_extensions: cl_ext_float_atomics cl_khr_fp64 cl_khr_int64_base_atomics
build_options: -cl-std=CL3.0
global_size: 128 0 0
local_size: 64 0 0
[test]
name: float
kernel_name: of_float
arg_in: 0 buffer float[6] 0 0 nan nan 0 -100
arg_out: 0 buffer float[6] -528 528 -20 11.75 -528 11.75
[test]
name: double
kernel_name: of_double
arg_in: 0 buffer double[6] 0 0 nan nan 0 -100
arg_out: 0 buffer double[6] -528 528 -20 11.75 -528 11.75
!*/
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define KERNEL(T)                                                                                         \
    void raise_##T(atomic_##T *to, T x) { atomic_fetch_max_explicit(to, x, memory_order_acq_rel); }       \
    kernel void of_##T(global atomic_##T *r) {                                                            \
        local atomic_##T sum, most;                                                                       \
        T x = get_global_id(0) * 0.25f - 20;                                                              \
        if (get_local_id(0) == 0) atomic_init(&sum, 0), atomic_init(&most, -INFINITY);                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                     \
        atomic_fetch_add(&r[0], x);                                                                       \
        atomic_fetch_sub_explicit(&r[1], x, memory_order_relaxed);                                        \
        atomic_fetch_min(&r[2], x);                                                                       \
        raise_##T(&r[3], x);                                                                              \
        atomic_fetch_add_explicit(&sum, x, memory_order_relaxed, memory_scope_work_group);                \
        raise_##T(&most, x);                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                     \
        if (get_local_id(0) == 0) {                                                                       \
            atomic_fetch_add(&r[4], atomic_load(&sum));                                                   \
            raise_##T(&r[5], atomic_load(&most));                                                         \
        }                                                                                                 \
    }
KERNEL(float)
KERNEL(double)
